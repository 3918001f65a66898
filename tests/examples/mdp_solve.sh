#!/usr/bin/env bash
source "$(dirname "$0")/../support/check.sh"

prints --horizon mdp_solve --help
for model in frozen_lake_4x4 frozen_lake_8x8 cliff_walking; do
    column=4
    for gamma in 0.9 0.99 1; do
        prints 'state,value,action' mdp_solve "$data/mdp/$model.json" --gamma $gamma
        grep -q '^error bound: [0-9]' err
        column=$((column + 1))
        paste -d, out "$data/mdp/${model}_values.csv" |
            awk -F, -v c=$column 'NR > 1 && ($1 != $4 || ($2 - $c)^2 > 1.1e-9^2) { bad = 1 } END { exit bad }' ||
            fail "$model at gamma $gamma has wrong values"
    done
done

lake=$data/mdp/frozen_lake_4x4.json
prints 'state,value,action' mdp_solve "$lake" --method value-iteration
grep -qx 'iterations: 243' err
[ "$(tail -n +2 out | cut -d, -f3 | xargs)" = '0 3 3 3 0 0 0 0 3 1 0 0 0 2 1 0' ]
refuses 'ran out of iterations' mdp_solve "$lake" --method value-iteration --max-iterations 5

# State 0 can take 1 for ever, or 3 and stop.
printf 'My model\r\nState;Action;Next state;Probability;Reward;Done\r\n0;0;0;1;1;FALSE\r\n0;1;0;1,0;3;TRUE\r\n' >model.csv
prints '0,3,1' mdp_solve model.csv --horizon 1
prints '0,5,0' mdp_solve model.csv --horizon 3 --threads 2
prints '0,0,0' mdp_solve model.csv --horizon 0
refuses 'leave out --epsilon' mdp_solve model.csv --horizon 5 --epsilon 1e-3
prints ',1' mdp_solve model.csv --minimize
awk -F, 'NR == 2 { exit ($2 - 3)^2 > 1e-18 }' out
refuses 'infinite' mdp_solve model.csv
grep -qx '0,inf,0' out
refuses 'no proven answer' mdp_solve "$lake" --gamma 0.99 --epsilon 1e-30
grep -q '^0,0.5420259320' out

# With no --epsilon it proves what it can, and one infinite state does not spoil the rest.
columns=state,action,next_state,probability,reward
printf '%s\n' $columns 0,0,0,1,1234567 >money.csv
prints '0,123456699.9999' mdp_solve money.csv --gamma 0.99
grep -q '^precision: the finest' err
refuses 'or for a relative one' mdp_solve money.csv --gamma 0.99 --epsilon 1e-9
prints '0,12345' mdp_solve money.csv --gamma 0.99 --relative-epsilon 1e-12
printf '%s\n' $columns 0,0,1,1,1 0,1,2,1,6 1,0,1,1,1 >trap.csv
refuses 'the value of state 1 is infinite' mdp_solve trap.csv --minimize
[ "$(xargs <out)" = 'state,value,action 0,6,1 1,inf,0 2,0,0' ]
grep -q '^error bound: [0-9]' err

refuses 'cannot read missing.csv' mdp_solve missing.csv
refuses '--theta goes with' mdp_solve model.csv --theta 0.1
refuses 'FILE is required' mdp_solve
refuses 'No space left' bash -c "mdp_solve '$lake' >/dev/full"
grep -q '^error bound: [0-9]' err

# Labels come back from every method, and in messages.
printf '%s\n' $columns low,wait,high,1,5 low,quit,end,1,-inf high,search,low,1,1 >named.csv
prints $'high,1,search\nlow,5,wait' mdp_solve named.csv --horizon 1
grep -qx 'terminal states: end' err
for method in auto value-iteration; do
    prints $'\nend,0,\n' mdp_solve named.csv --gamma 0.5 --method $method
    grep -q '^low,7\.333[0-9]*,wait$' out
done
refuses 'the value of state high is infinite' mdp_solve named.csv
refuses 'a cost of inf with --minimize' mdp_solve named.csv --minimize

# A label stays text, in a CSV, a spreadsheet and a terminal.
printf '%s\n' $columns '"a,""b""",=1+1,-1,1,2' $'\e[2J,caf\xe9,-1,1,3' >awkward.csv
prints $'-1,0,\n\\x1b[2J,3,caf\\xe9\n"a,""b""",2,\'=1+1' mdp_solve awkward.csv --horizon 1

printf 'from;move;to;p;cost;last\n1;1;1;1;1.250;TRUE\n1;2;1;1;Inf;NA\n' >other.csv
named=(--minimize --state-column from --action-column move --next-state-column to --probability-column p --reward-column cost)
refuses '--state-column, --action-column' mdp_solve other.csv
refuses 'set it with --decimal-mark' mdp_solve other.csv "${named[@]}"
refuses 'name it with --done-column' mdp_solve other.csv "${named[@]}" --decimal-mark point
prints '1,1.25,1' mdp_solve other.csv "${named[@]}" --decimal-mark point --done-column last --horizon 2
prints '1,1250,1' mdp_solve other.csv "${named[@]}" --decimal-mark comma --done-column last --horizon 2

printf 'state,action,next_state,probability,reward\n0,0,1000000000000,1,0\n' >huge.csv
head -c 20000000 /dev/zero | tr '\0' '[' >deep.json
ulimit -v 1000000
prints $'0,0,0\n1000000000000,0,' mdp_solve huge.csv
refuses 'deep.json, line 1, column 5' mdp_solve deep.json

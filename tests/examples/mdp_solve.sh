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
printf '{" =1+1": {"go": [[1, " =1+1", 2, true]]}}' >padded.json
prints "' =1+1,2,go" mdp_solve padded.json --horizon 1

printf 'from;move;to;p;cost;last\n1;1;1;1;1.250;TRUE\n1;2;1;1;Inf;NA\n' >other.csv
named=(--minimize --state-column from --action-column move --next-state-column to --probability-column p --reward-column cost)
refuses '--state-column, --action-column' mdp_solve other.csv
refuses 'set it with --decimal-mark' mdp_solve other.csv "${named[@]}"
refuses 'name it with --done-column' mdp_solve other.csv "${named[@]}" --decimal-mark point
prints '1,1.25,1' mdp_solve other.csv "${named[@]}" --decimal-mark point --done-column last --horizon 2
prints '1,1250,1' mdp_solve other.csv "${named[@]}" --decimal-mark comma --done-column last --horizon 2

# near STATE VALUE [COLUMN]: the output's first row for STATE has that value, to nine places.
near() {
    awk -F, -v s="$1" -v c="${3:-2}" "\$1 == s { ok = (\$c - ($2))^2 < 1e-18; exit } END { exit !ok }" out ||
        fail "state $1 is not worth $2 in: $(cat out)"
}

# The reward per step, whose bias has a mean of 0 over the stationary distribution, 1/3 and 2/3.
printf '%s\n' $columns 0,0,0,0.5,2 0,0,1,0.5,2 0,1,0,1,1 1,0,0,0.25,4 1,0,1,0.75,4 >endless.csv
refuses 'reward per step with --average' mdp_solve endless.csv
prints 'state,gain,bias,action' mdp_solve endless.csv --average
near 0 10/3
near 0 -16/9 3
cp out gains.csv
prints '' mdp_solve endless.csv --average --policy gains.csv
near 1 8/9 3
prints 'state,action,q_gain,q_bias' mdp_solve endless.csv --average --q-values
near 0 -16/9 4
prints '' mdp_solve endless.csv --average --minimize --all-actions
near 1 1
[ "$(cut -d, -f1,4 out | xargs)" = 'state,action 0,1 1,0' ]

# A free wait does not reach the target, and neither does an episode that ends elsewhere.
printf '%s\n' $columns,done 0,wait,0,1,0,0 0,pay,1,1,5,0 0,quit,2,1,0,1 0,barred,1,1,inf,0 2,pay,1,1,1,0 >wait.csv
prints $'0,5,pay\n1,0,\n2,1,pay' mdp_solve wait.csv --cost-to 1 --minimize --all-actions
prints $'0,pay,5\n0,quit,inf\n0,wait,5' mdp_solve wait.csv --cost-to 1 --minimize --q-values
prints '0,inf,' mdp_solve wait.csv --cost-to 1
prints $'0,1,pay\n1,1,\n2,1,pay' mdp_solve wait.csv --reach 1 --all-actions
prints $'0,0,quit\n0,0,wait\n1,1,' mdp_solve wait.csv --reach 1 --minimize --all-actions
refuses 'The states are "0", "1" and "2"' mdp_solve wait.csv --reach goal

# PRISM's files. In state 0, a toss ends in state 1 or 2, and a walk leads to 2, and from there to 1.
printf '3 4 5\n0 0 1 1/4 toss\n0 0 2 3/4 toss\n0 1 2 1 walk\n1 0 1 1\n2 0 1 1\n' >m.tra
printf '0="init" 1="goal" 2="bad"\n0: 0\n1: 1\n2: 2\n' >m.lab
prints '0,0,' mdp_solve m.tra --cost-to goal
grep -q '^rewards: all are 0' err
printf '# Reward structure "time"\n3 2\n0 1\n2 1\n' >m1.srew
printf '3 4 1\n0 1 2 7\n' >m2.trew
refuses 'choose from "time" and 2 with --reward-structure' mdp_solve m.tra --cost-to goal
prints '0,1.75,toss' mdp_solve m.tra --cost-to goal --minimize --reward-structure time
grep -qx 'at init: 1.75 in state 0' err
prints '0,0.25,toss' mdp_solve m.tra --reach goal --avoid bad
prints '0,1,' mdp_solve m.tra --reach goal,bad --horizon 1
prints $'0,0,toss\n1,1,0' mdp_solve m.tra --reach goal --horizon 0
prints $'0,toss,0.25\n0,walk,0\n' mdp_solve m.tra --reach goal --horizon 1 --q-values
prints $'0,0,1,toss\n0,0,1,walk\n0,1,1,0\n0,2,1,0\n1,0,0.25,toss\n1,1' mdp_solve m.tra --reach goal --horizon 2 --all-steps --all-actions
printf 'state,action,probability\n0,toss,1/2\n0,walk,1/2\n' >mixed.csv
prints $'0,0.125,\n' mdp_solve m.tra --reach goal --avoid bad --policy mixed.csv
prints '0,3.5,' mdp_solve m.tra --cost-to goal --reward-structure 2 --policy mixed.csv
refuses 'The labels are "init", "goal" and "bad"' mdp_solve m.tra --reach gaol

# What it prints reads back as a policy: with awkward labels, and for each step.
mdp_solve awkward.csv --horizon 1 >policy.csv 2>err
prints "$(cat policy.csv)" mdp_solve awkward.csv --horizon 1 --policy policy.csv
mdp_solve model.csv --horizon 3 --all-steps >policy.csv 2>err
prints $'step,state,value,action\n0,0,5,0\n1,0,4,0\n2,0,3,1' mdp_solve model.csv --horizon 3 --all-steps --policy policy.csv
prints $'0,0,5\n0,1,3' mdp_solve model.csv --horizon 3 --policy policy.csv --q-values
refuses 'it needs --horizon 3' mdp_solve model.csv --policy policy.csv

# array FILE TYPE: the shape of a .npy file, and its numbers. The header fills the first line.
array() { echo "$(head -n 1 "$1" | grep -ao '([0-9, ]*)') $(tail -n +2 "$1" | od -An -v -t "$2" | xargs)"; }
prints '' mdp_solve model.csv --horizon 3 --all-steps --output v.npy --output-policy p.npy
[ "$(array v.npy f8) $(array p.npy d8)" = '(3, 1) 5 4 3 (3, 1) 0 0 1' ]
printf '%s\n' $columns 0,0,1,1,-inf 0,2,1,1,4 >gaps.csv
prints '' mdp_solve gaps.csv --q-values --output v.npy --output-policy p.npy
[ "$(array v.npy f8) $(array p.npy d8)" = '(2, 3) nan nan 4 nan nan nan (2,) 2 0' ]

if mdp_solve "$data/numpy/puterman.npz" --gamma 0.95 >out 2>err; then
    near 0 -60/7
else
    grep -q 'built without libzip' err
fi

refuses 'one at a time' mdp_solve wait.csv --average --reach 1
refuses 'leave out --gamma' mdp_solve wait.csv --reach 1 --gamma 0.9
refuses 'leave out --horizon' mdp_solve wait.csv --cost-to 1 --horizon 3
refuses 'leave out --method' mdp_solve wait.csv --average --method value-iteration
refuses '--avoid goes with --reach' mdp_solve wait.csv --cost-to 1 --avoid 2
refuses '--all-steps goes with --horizon' mdp_solve wait.csv --all-steps

printf 'state,action,next_state,probability,reward\n0,0,1000000000000,1,0\n' >huge.csv
head -c 20000000 /dev/zero | tr '\0' '[' >deep.json
ulimit -v 1000000
prints $'0,0,0\n1000000000000,0,' mdp_solve huge.csv
refuses 'deep.json, line 1, column 5' mdp_solve deep.json

#!/usr/bin/env bash
source "$(dirname "$0")/../support/check.sh"

# every_row CONDITION FLAGS...: the awk condition holds on each row, whose stake is among its optimal ones and is not 0.
every_row() {
    prints 'capital,value,stake,optimal_stakes' gambler --csv "${@:2}"
    awk -F, "NR > 1 && !(index(\" \" \$4 \" \", \" \" \$3 \" \") && \$4 !~ /^0/ && ($1)) { print; bad = 1 }
             END { exit bad }" out || fail "gambler ${*:2} has wrong rows"
}

prints --heads gambler --help
prints '79,496,847,203,390,844,133,441,536' gambler --plot stakes.svg
grep -q 'tie tolerance' out
grep -q '</svg>' stakes.svg

every_row 1 --seed 1
paste -d, out "$data/mdp/gambler_p0.4.csv" | tr -d '\r' |
    awk -F, 'NR > 1 && ($1 != $5 || ($2 - $6)^2 > 1e-24 || $4 != $7) { bad = 1 } END { exit bad || NR != 100 }'
cmp out <(gambler --csv --seed 1)
if cmp -s out <(gambler --csv --seed 2); then fail "the seed does not break ties"; fi

# Only timid play is optimal with a good coin, every stake is with a fair one, and the shape holds for any bad one.
every_row '$4 == 1' --heads 0.6
every_row '$4 == 1' --heads 0.9
every_row '$4 == 1' --heads 0.6 --goal 600
every_row '$4 == 1' --heads 0.99 --goal 200
every_row 'split($4, s, " ") == ($1 < 50 ? $1 : 100 - $1)' --heads 0.5
cmp <(cut -d, -f4 <(gambler --csv --heads 0.05)) <(cut -d, -f4 <(gambler --csv))
for flags in '--heads 0' '--heads 1' '--gamma 0' '--gamma 0.9' '--goal 2' '--goal 257' '--theta 1e-4' '--theta 10' \
    '--theta 1e-4 --heads 0' '--theta 1e-4 --heads 0.6' '--theta 0.01 --gamma 0.5'; do
    every_row 1 $flags
done
prints 'proves nothing' gambler --theta 1e-4

refuses 'not between 0 and 1' gambler --heads 1.5
refuses 'not a comma' gambler --heads 0,4
refuses 'the least is 2' gambler --goal -3
refuses 'cannot write' gambler --plot no/folder.svg

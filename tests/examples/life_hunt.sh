source "$(dirname "$0")/../support/check.sh"

# agrees ARGUMENTS...: the plan's mean is within four standard errors of its expectation, and beats wandering.
agrees() {
    prints 'Planned expectation' life_hunt "$@"
    awk '/^Planned/ { planned = $3 } /^Following/ { mean = $4; error = $6 } /^Wandering/ { wandering = $2 }
         END { exit !((mean - planned) ^ 2 <= (4 * error + 0.001) ^ 2 && error < 0.05 && mean > 1.5 * wandering) }' out ||
        fail "the plan and the simulation disagree: $(cat out)"
}
agrees
agrees --rows 17 --cols 70 --steps 40 --slip 0.5 --probability 0.9 --seed 7 --walks 20000
agrees --slip 0 --probability 1 --walks 100
grep -q 'Following the plan .* +/- 0.000' out

life_hunt --walks 5000 >one
life_hunt --walks 5000 --threads 3 | cmp - one
prints --slip life_hunt --help
refuses 'not between 0 and 1' life_hunt --slip 2
refuses memory life_hunt --rows 1e6 --cols 1e6
refuses memory life_hunt --steps 1e15

life_hunt --walks 100 --steps 5 --plot hunt.gif >/dev/null
[ "$(head -c 6 hunt.gif)" = GIF89a ]
life_hunt --walks 100 --steps 5 --plot hunt.png >/dev/null
[ "$(head -c 4 hunt.png | tail -c 3)" = PNG ]
refuses .gif life_hunt --walks 1e15 --plot hunt.svg

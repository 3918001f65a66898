source "$(dirname "$0")/../support/check.sh"

# returns DIMENSIONS STEPS PROBABILITY: the last line is within four standard errors of that.
returns() {
    prints 'not yet returned' polya --dimensions "$1" --steps "$2" --walks 200000
    tail -n 1 out | awk -v p="$3" '/^returned [0-9.]+ \+\/- [0-9.]+$/ { ok = ($2 - p) ^ 2 <= (4 * $4) ^ 2 && $4 < 0.002 }
                                   END { exit !ok }' || fail "expected about $3: $(tail -n 1 out)"
}
returns 1 4 0.625
returns 2 4 0.328125
returns 3 10000 0.33767 # 0.34054 in the end
returns 4 1000 0.19294  # 0.19320 in the end

polya --walks 5000 --steps 500 >one
polya --walks 5000 --steps 500 --threads 3 --plot curve.svg | cmp - one
grep -q '<svg' curve.svg
polya --walks 5000 --steps 500 --seed 2 | tail -n 1 >other
[ "$(cat other)" != "$(tail -n 1 one)" ]
refuses dimensions polya --dimensions 5
refuses .svg polya --walks 1e15 --plot curve.png

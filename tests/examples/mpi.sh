source "$(dirname "$0")/../support/check.sh"
launcher=$2
on() { bash "$root/tests/support/mpirun.sh" "$launcher" "$@"; }

# trainer_stats_mpi takes flags or answers, and resumes with another number of processes.
job=(--rows 18 --cols 16 --probability 0.4 --turns 100 --seed 5)
trainer_stats --fast "${job[@]}" --simulations 5000 --plot one.svg >expected </dev/null
on 1 trainer_stats_mpi "${job[@]}" --simulations 2000 --checkpoint saved >out </dev/null
on 3 trainer_stats_mpi "${job[@]}" --simulations 5000 --checkpoint saved --threads 2 --plot many.svg </dev/null | cmp - expected
cmp one.svg many.svg
refuses "cannot resume from saved" on 2 trainer_stats_mpi "${job[@]}" --simulations 4000 --checkpoint saved </dev/null
[ "$(grep -c 'cannot resume' err)" = 1 ] || fail "the error was not printed once: $(cat err)"
answers=$data/trainer/trainer_stats_1.in
on 2 trainer_stats_mpi <"$answers" | cmp - <(trainer_stats --fast <"$answers")

# life_run_mpi prints and saves the same, on both edges, with many states, and with more processes than rows.
same_life() {
    life_run "${@:2}" --output one.rle >expected
    on "$1" life_run_mpi "${@:2}" --output many.rle </dev/null | cmp - expected
    cmp one.rle many.rle
}
same_life 2 acorn --rule B3/S23:T201,301 --generations 1500
same_life 3 acorn --rule 345/2/4:P60,41 --generations 100
printf 'x = 9, y = 2, rule = B3/S23:T9,2\n2obo2b2o$o2b3o!\n' >strip.rle
same_life 3 strip.rle --generations 3
refuses "needs a bounded board" on 2 life_run_mpi acorn --generations 1 </dev/null
refuses "--output" on 2 life_run_mpi acorn --generations 1 --output missing/result.rle </dev/null

# mdp_solve_mpi gives the same actions, and values that differ only in their last digits.
model=$data/mdp/frozen_lake_8x8.json
mdp_solve "$model" --gamma 0.99 --all-actions >expected 2>err
on 3 mdp_solve_mpi "$model" --gamma 0.99 --all-actions >out 2>err </dev/null
grep -q '^error bound: ' err
cmp <(cut -d, -f1,3 expected) <(cut -d, -f1,3 out)
paste -d, expected out | awk -F, 'NR > 1 && ($2 - $5 > 1e-15 || $5 - $2 > 1e-15) { print; exit 1 }'
refuses "--gamma must be given" on 2 mdp_solve_mpi "$model" </dev/null
refuses "missing.csv" on 2 mdp_solve_mpi missing.csv --gamma 0.5 </dev/null

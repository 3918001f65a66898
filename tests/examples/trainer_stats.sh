source "$(dirname "$0")/../support/check.sh"

for n in 1 2; do
    trainer_stats <"$data/trainer/trainer_stats_$n.in" | cmp - "$data/trainer/trainer_stats_$n.out"
done
stats() { trainer_stats --rows 18 --cols 16 --probability 0.4 --simulations 100 "$@" </dev/null; }
reference=$data/trainer/trainer_stats_1.out
stats --seed 196 --turns 250 | cmp - "$reference"
stats --seed 197 | cmp -s - "$reference" && fail "--seed changed nothing"
stats --threads 2 2>err | cmp - "$reference"
grep -q 'no effect without --fast' err
prints --simulations trainer_stats --help

# Columns widen at four digits, and the first simulation wins a tie.
for mode in '' --fast; do
    prints $'\n 999\n' trainer_stats --rows 1 --cols 1 --probability 1 --simulations 3 --turns 333 $mode
    prints $'\n 1000\n' trainer_stats --rows 1 --cols 1 --probability 1 --simulations 40 --turns 25 $mode
    grep -q 'Maximum pokemon caught was 25 in simulation 1$' out
done
trainer_stats --fast <"$data/trainer/trainer_stats_2.in" | cmp - "$data/trainer/trainer_stats_2.out"

# The ensemble has the same layout, and its counts depend on the seed alone.
stats --fast >fast
cmp <(tr -s '0-9 ' x <fast) <(tr -s '0-9 ' x <"$reference")
stats --fast --simulations 5000 >one
stats --fast --simulations 5000 --threads 3 --seed 196 | cmp - one
stats --fast --seed 1 | cmp -s - fast && fail "--seed changed nothing"
total=$(sed -n 's/Total pokemon caught is //p' one)
((total > 500000 - 2200 && total < 500000 + 2200)) || fail "$total is over four standard deviations from 500000"

prints 'Total pokemon caught is 10000.00' stats --exact
prints $'\n  0.00 10.00  0.00\n 10.00  0.00 10.00\n  0.00 10.00  0.00\n' stats --exact --rows 3 --cols 3 --turns 1
refuses 'one of --fast and --exact' stats --fast --exact

refuses 'simulations: "0" is too small' trainer_stats <<<$'4\n4\n0.5\n0'
refuses memory trainer_stats <<<$'1e9\n1e9'
refuses memory stats --rows 1e18 --cols 1e18
refuses --threads stats --fast --threads 0

stats --plot counts.svg | cmp - "$reference"
grep -q 'Where the pokemon are caught' counts.svg
stats --exact --plot counts.png >/dev/null
[ "$(head -c 4 counts.png | tail -c 3)" = PNG ]
refuses .svg stats --simulations 1e15 --plot counts.gif

needs tmux
start_terminal trainer_stats
await_screen 'rows =>'
terminal send-keys 1e9 Enter 1e9 Enter
await_screen 'Please try again.'
terminal send-keys 18 Enter 16 Enter 0.4 Enter 100 Enter
await_screen 'Total pokemon caught is 9951'
start_terminal 'trainer_stats --rows 9 --cols 9 --probability 0.5 --simulations 1 --fast --turns 1e12'
await_screen 'of 1000000000000 ('

prints "is 2.5e-08" trainer_stats --rows 3 --cols 3 --probability 1e-12 --simulations 100 --exact

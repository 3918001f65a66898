source "$(dirname "$0")/../support/check.sh"

for n in 1 2 3; do
    trainer <"$data/trainer/trainer_$n.in" | cmp - "$data/trainer/trainer_$n.out"
done
trainer --rows 40 --cols 46 --probability 0.15 </dev/null | cmp - "$data/trainer/trainer_1.out"
printf ' 40 \r\n46\r\n\t.150' | trainer | cmp - "$data/trainer/trainer_1.out"
prints '=> 1e-05' trainer --rows 1 --cols 1 --probability 0.00001
prints --probability trainer --help

# The largest grid needs no memory, and its seed, 1.1e19, is past the signed 64-bit range. CPython gives this end.
prints '(499999999999999999, 499999999999999989) with 123 pokemon' trainer --rows 1e18 --cols 1e18 --probability 0.5
refuses 'too large' trainer --rows 2e18 --cols 1 --probability 0.5

refuses 'rows: "abc" is not a whole number' trainer <<<abc
refuses 'cols: "-3" is too small' trainer <<<$'4\n-3'
refuses 'not a comma' trainer <<<$'4\n4\n0,15'
refuses 'not between 0 and 1' trainer <<<$'4\n4\n1.5'
refuses 'the input ended' trainer <<<4
if [ -w /dev/full ]; then
    refuses 'No space left' bash -c 'trainer --rows 4 --cols 4 --probability 1 >/dev/full'
fi

trainer --plot path.svg <"$data/trainer/trainer_1.in" | cmp - "$data/trainer/trainer_1.out"
grep -q '250 turns, 40 pokemon' path.svg
refuses .svg trainer --plot path.txt </dev/null
refuses missing/path.svg trainer --plot missing/path.svg </dev/null

needs tmux
start_terminal trainer
await_screen 'rows =>'
terminal send-keys abc Enter
await_screen 'is not a whole number. Please try again.'
terminal send-keys 40 Enter 46 Enter 1.5 Enter
await_screen 'is not between 0 and 1. Please try again.'
terminal send-keys 0.15 Enter
await_screen 'position (36, 25) with 40 pokemon.'
await_screen 'exit status 0'

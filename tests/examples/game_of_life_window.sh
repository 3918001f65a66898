# The window, on a real X server.
source "$(dirname "$0")/../support/check.sh"
source "$root/tests/support/desktop.sh"

printf 'O\nO\nO\n' >column.cells
mkfifo answers
exec 4<>answers
open "Game of Life" game_of_life --display window --pattern column.cells --rows 3 --cols 3 --delay 0.01 <answers

# While it waits for an answer it shows the game, ignores clicks, and follows a resize.
await shows ".O. .O. .O." 155 210 225
click 20 20
xdotool windowsize "$window" 400 440
await shows ".O. .O. .O." 80 110 120

echo 3 >&4
await grep -q "Click to exit" out
await shows "... OOO ..." 80 110 120
if has_ended; then fail "it did not wait for a click"; fi
click 20 20
ends_well

# It follows a resize during a long pause too.
open "Game of Life" game_of_life --display window --pattern column.cells --rows 3 --cols 3 --steps 1 --delay 3600
await shows ".O. .O. .O." 155 210 225
xdotool windowsize "$window" 400 440
await shows ".O. .O. .O." 80 110 120
kill "$program"

# The dialogue and the boards, as plain text.
source "$(dirname "$0")/../support/check.sh"
unset SDL_VIDEODRIVER

boards() { grep -E '^[.O]+$' out; }
play() { game_of_life --rows "$1" --cols "$2" --random-steps "$3" --walker-steps "$4" --expander-steps "$5" "${@:6}"; }

printf '21\r\n 21 \n30\n50\n20\n' | prints "Conway" game_of_life --seed 1 --delay 3600
diff - <(grep -vE '^[.O]+$' out) <<'END'
This program plays Conway's Game of Life

Enter number of rows in the grid: 21
Enter number of cols in the grid: 21

Enter the number of steps to run the random game: 30

Enter the number of steps to run the walker game: 50

Enter the number of steps to run the expander game: 20
END
boards | tail -n +22 | diff - <(cat "$data"/life/{walker_21x21_after_50,expander_21x21_after_20}.cells)
play 21 21 30 50 20 --seed 1 | cmp - out
if play 21 21 30 50 20 --seed 2 | cmp -s - out; then fail "the seed made no difference"; fi
if cmp -s <(play 21 21 0 0 0) <(play 21 21 0 0 0); then fail "two games with no seed were the same"; fi

play 21 21 0 0 0 >out
boards | tail -n +22 | diff - <(cat "$data"/life/{walker,expander}_21x21_start.cells)

prints "Expander needs 4 x 3 cells, and the 3 x 3 board is too small" play 3 3 0 0 0
[ "$(boards | tail -n 3 | xargs)" = "OOO ..O .O." ]
prints "Walker needs 3 x 3 cells, and the 1 x 1 board is too small" play 1 1 5 5 5

echo abc | refuses "is not a whole number" game_of_life
printf '5\n5\n-3\n' | refuses "too small" game_of_life
printf '5\n5\n1\n' | refuses "input ended" game_of_life
refuses "too large for memory" play 1e9 1e9 1 1 1
refuses "--delay" game_of_life --delay -1
refuses "--steps goes with --pattern" game_of_life --steps 1
prints "--expander-steps" game_of_life --help

# No display, or one that nobody can see.
for setting in "DISPLAY=" "SDL_VIDEODRIVER=dummy" "SDL_VIDEODRIVER=offscreen"; do
    prints "OOO" env "$setting" game_of_life --display window --pattern blinker --rows 3 --cols 3 --steps 0
    grep -q "Falling back to the terminal" err
done

# Patterns and files.
pattern() { game_of_life --pattern "$1" --steps "$2" "${@:3}" >out && boards | xargs; }
printf '.O\n.O\n.O\n' >column.cells
[ "$(pattern column.cells 1 --rows 3 --cols 5)" = "..... .OOO. ....." ]
[ "$(pattern column.cells 1000000 --rows 3 --cols 5)" = "..O.. ..O.. ..O.." ]
echo 'x = 2, y = 1, rule = B2/S
2o!' >seeds.rle
[ "$(pattern seeds.rle 1 --rows 3 --cols 4)" = ".OO. .... .OO." ]
printf 'x = 3, y = 3, rule = B3/S23:T8,6\nbo$2bo$3o!\n' >torus.rle
[ "$(pattern torus.rle 96)" = "$(pattern torus.rle 0)" ]
[ "$(boards | wc -l) $(boards | wc -L)" = "6 8" ]
sed s/:T/:P/ torus.rle >walled.rle
[ "$(pattern walled.rle 96 | tr -cd O)" = OOOO ]
refuses "leave out --rows" game_of_life --pattern torus.rle --rows 9
refuses "too small" game_of_life --pattern glider --rows 2 --cols 9 --steps 1
printf 'x = 2, y = 1, rule = WireWorld\nAC!\n' >wire.rle
refuses "has 4 states" game_of_life --pattern wire.rle
refuses "no such file" game_of_life --pattern gilder
printf 'x = 1, y = 1\n3o$?!' >bad.rle
refuses "line 2" game_of_life --pattern bad.rle
refuses "cannot write" bash -c "game_of_life --pattern glider --rows 500 --cols 500 --steps 1 >/dev/full"

# Each row of a board takes a whole word, however narrow it is.
(ulimit -v 1000000 && refuses "too large for memory" game_of_life --rows 5e8 --cols 1)

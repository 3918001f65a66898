# The editor in a real window, with real clicks.
source "$(dirname "$0")/../support/check.sh"
unset SDL_VIDEODRIVER

refuses "cannot read" life_editor missing.cells
refuses "both --rows and --cols" life_editor --rows 5
refuses "board_cells" life_editor --rows 1e9 --cols 1e9
refuses "B0" life_editor --rule B03/S23
refuses "No window" life_editor
printf 'x = 36, y = 1\n36o!' >wide.rle
refuses "No window" life_editor wide.rle --rows 10 --cols 40 # It fits, once centred.
printf 'x = 1, y = 1\n3o$?!' >bad.rle
refuses "line 2" life_editor bad.rle

mkdir rules
printf '@RULE Ink\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n@COLORS\n0 255 255 255\n2 23 64 127\n' >rules/Ink.rule
refuses "no rule file Ink.rule" life_editor --rule Ink
refuses "No window" life_editor --rule Ink --rules rules --rows 5 --cols 5

source "$root/tests/support/desktop.sh"

# Cells are 24 pixels wide, and cell (0, 0) is in the middle of the board, at (450, 409).
cells() { await shows "$1" 426 385 24; }
step_button="296 36"
quit_button="1136 36"

open "Life editor" life_editor
cells "... ... ..."
click 426 409
click 450 409
click 474 409
cells "... OOO ..."
click $step_button
cells ".O. .O. .O."
click $quit_button
ends_well
grep -q "Unsaved work is kept in" out
grep -qF 'o$o$o!' state/cellwise/unsaved-1.rle

# A drag, and the keys for Step, Undo, Save and Quit.
open "Life editor" life_editor new.rle
cells "... ... ..."
point 426 409
xdotool mousedown 1
point 474 409
xdotool mouseup 1
cells "... OOO ..."
xdotool windowfocus "$window" key n
cells ".O. .O. .O."
xdotool key ctrl+z
cells "... OOO ..."
xdotool key s q
ends_well
grep -q '^3o!' new.rle
[ ! -e state/cellwise/unsaved-2.rle ]

# A rule file in whose colours state 2 looks like a live cell, and the keys that choose a state.
open "Life editor" life_editor --rule Ink --rules rules
cells "... ... ..."
xdotool windowfocus "$window" key bracketright
click 426 409
xdotool key 1
click 450 409
xdotool key 2
click 474 409
await shows "OO" 426 409 48
xdotool key q
ends_well
grep -q 'unsaved-2.rle; open it with --rules .*/rules' out
grep -q '^BAB!' state/cellwise/unsaved-2.rle
rm state/cellwise/unsaved-2.rle

# The keys on other layouts, pressed by their X key codes. Step is N, Undo is Z, and Quit is Q. In and Out take a cell
# to 32 pixels and back.
needs setxkbmap
try_layout() {
    local layout=$1 step=$2 undo=$3 in=$4 out=$5 quit=$6
    setxkbmap "$layout"
    open "Life editor" life_editor new.rle
    cells "... OOO ..."
    xdotool windowfocus "$window" key "$step"
    cells ".O. .O. .O."
    xdotool key "ctrl+$undo"
    cells "... OOO ..."
    xdotool key "$in"
    await shows "O" 492 409 0
    xdotool key "$out"
    await shows "." 492 409 0
    xdotool key "$quit"
    ends_well
}
try_layout de 57 29 35 61 24
try_layout fr 57 25 shift+21 15 38
try_layout ru 57 52 shift+21 20 24

# A signal loses no work either.
for signal in TERM HUP; do
    open "Life editor" life_editor new.rle
    cells "... OOO ..."
    click 450 409
    cells "... O.O ..."
    kill -$signal "$program"
    ends_well
done
grep -q '^obo!' state/cellwise/unsaved-2.rle
grep -q '^obo!' state/cellwise/unsaved-3.rle
grep -q '^3o!' new.rle

#!/usr/bin/env bash
source "$(dirname "$0")/../support/check.sh"

printf '#N Glider\nx = 3, y = 3\nbo$2bo$3o!\n' >glider.rle
printf '.OO\nOO.\n.O.\n' >r.cells

# The plane
prints 'bounding box 3 x 3 at (25, 25)' life_run glider.rle --generations 100
[ "$(tail -n 1 out)" = 'population 5' ] || fail "the last line is not the population"
[ ! -s err ] || fail "progress went to a file"
prints 'population 116' life_run r.cells --generations 1103 --threads 2 --memory 16
prints 'at (1152921504606846976, 1152921504606846976)' life_run glider.rle --generations 2^62
prints 'population 0' life_run glider.rle --generations 1 --rule B/S
prints 'population 5' life_run /dev/stdin --generations 4 < <(gzip <glider.rle)

# Built-in patterns and named rules. A file of the same name comes first.
prints 'population 633' life_run acorn --generations 5206
prints 'rule B36/S23:T8,8' life_run Glider --generations 32 --rule HighLife:T8,8
prints 'bounding box 9 x 36 at (-4, -18)' life_run gosper-gun --generations 0 --rule Life:P40,10
printf 'OO\n' >acorn
prints 'population 2' life_run acorn --generations 0
mkdir block
prints 'population 4' life_run block --generations 0
refuses 'the names are block, beehive' life_run glidr --generations 1

# What a pattern is
prints $'kind spaceship\nsettles after 0\nperiod 4\ndisplacement (1, 1)\napgcode xq4_153\nname glider\n' life_run glider.rle --identify
prints $'kind mixed\nsettles after 1103\nperiod 4\nobjects 8 x xs4_33 block\nobjects 6 x xq4_153 glider\n' \
    life_run r.cells --identify --output ash.rle
prints 'population 116' life_run ash.rle --generations 0
prints $'kind dies\nsettles after 130\nrule' life_run diehard --identify
prints $'apgcode xs8_rr\nname bi-block\nobjects 2 x xs4_33 block' life_run xs8_rr --identify
prints $'apgcode xp2_7\nrule B36/S23' life_run blinker --identify --rule HighLife
prints $'kind oscillator\nsettles after 0\nperiod 32\nrule' life_run glider --identify --rule Life:T8,8
prints $'kind unsettled\nrule B3/S23\ngeneration 500' life_run gosper-gun --identify --generations 500
grep -q 'larger --generations' err || fail "it did not say how to look further"
refuses 'spells 5 cells' life_run xs4_153 --identify

# A comment that names no known rule gets a warning, and generations have no upper limit.
printf "!Rule: Aunt Sally's\nOOO\n" >unknown.cells
prints 'rule B3/S23' life_run unknown.cells --generations 1
grep -q "Aunt Sally's" err || fail "there was no warning"
printf '#CXRLE Gen=18446744073709551615\n3o!\n' >late.rle
prints 'generation 18446744073709551616' life_run late.rle --generations 1 --output late.mc
prints 'generation 18446744073709551620' life_run late.mc --generations 4

# Bounded boards: the glider comes round a torus, and ends as a block in the corner of a plane.
prints 'bounding box 3 x 3 at (0, 0)' life_run glider.rle --generations 32 --rule B3/S23:T8,8 --threads 2
prints 'bounding box 2 x 2 at (2, 2)' life_run glider.rle --generations 32 --rule B3/S23:P8,8
prints 'population 80' life_run r.cells --generations 1 --rule B012345678/S012345678:P10,8

# Other families of rule. The population counts every cell that is not in state 0.
printf 'x = 6, y = 1, rule = WireWorld\nBA4C!\n' >wire.rle
for rule in WireWorld WireWorld:T9,3; do
    prints 'population 6' life_run wire.rle --generations 2 --rule $rule --output later.rle
    prints '2CBA2C!' cat later.rle
done
printf '#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L AA$BB\n' >brain.mcl
prints $'bounding box 2 x 2 at (-10, 0)\npopulation 4' life_run brain.mcl --generations 10
printf 'x = 5, y = 1, rule = LifeHistory\nBACED!\n' >history.rle
prints 'population 7' life_run history.rle --generations 1
prints $'apgcode xp2_7\nname blinker' life_run history.rle --identify --rule B3/S23
prints $'apgcode xq4_153\nrule B3/S2-i34q' life_run glider --identify --rule B3/S2-i34q

# Rule files are looked for beside the pattern, and then in --rules.
cycle() { printf '@RULE %s\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n%s\n@COLORS\n2 1 2 3\n' "$@"; }
mkdir rules own
cycle Cycle 1,0,0,0,0,2 >rules/Cycle.rule
cycle Cycle 1,0,0,0,0,0 >own/Cycle.rule
printf 'x = 1, y = 1, rule = Cycle\nA!\n' | tee own/dot.rle >dot.rle
refuses 'no rule file Cycle.rule' life_run dot.rle --generations 1
prints 'population 1' life_run dot.rle --generations 1 --rules rules
prints 'population 0' life_run own/dot.rle --generations 1 --rules rules
prints 'rule Cycle' life_run glider --generations 1 --rule Cycle --rules rules
(cd own && prints 'rule Cycle' life_run glider --generations 1 --rule Cycle)
cycle Life 1,0,0,0,0,0 >rules/Life.rule
prints 'rule B3/S23' life_run glider.rle --generations 1 --rules rules # It names no rule, so no file applies.

# A run that is saved and resumed ends as one that is not.
for rule in 345/2/4 345/2/4:T40,30 R2,C3,M1,S2..6,B3..4,NM; do
    life_run r.cells --generations 20 --rule $rule --output whole.rle >/dev/null
    grep -q '^[^#x].*B' whole.rle || fail "$rule has left no cell in state 2"
    for name in half.rle half.mc; do
        life_run r.cells --generations 9 --rule $rule --output $name >/dev/null
        prints 'generation 20' life_run $name --generations 11 --output resumed.rle
        cmp whole.rle resumed.rle
    done
done
for rule in B3/S23 B36/S23:T40,30; do
    life_run r.cells --generations 70 --rule $rule --output whole.rle >/dev/null
    for name in half.rle half.cells half.mc half.rle.gz half.cells.gz half.mc.gz; do
        life_run r.cells --generations 30 --rule $rule --output $name >/dev/null
        prints 'generation 70' life_run $name --generations 40 --output resumed.rle
        cmp whole.rle resumed.rle
    done
done
gzip -t half.mc.gz
cp glider.rle same.rle
prints 'generation 4' life_run same.rle --generations 4 --output same.rle
prints $'#CXRLE Pos=1,1 Gen=4\n#N Glider\nx = 3' cat same.rle

# Pictures do not change the run.
for rule in B3/S23 B3/S23:T40,30 B/S; do
    for generations in 0 5 3001; do
        life_run r.cells --generations $generations --rule $rule >expected
        prints "$(cat expected)" life_run r.cells --generations $generations --rule $rule --plot a.png
        prints "$(cat expected)" life_run r.cells --generations $generations --rule $rule --plot a.gif
        [[ $(head -c 4 a.png | tail -c 3) == PNG && $(head -c 6 a.gif) == GIF89a ]] || fail "the pictures are malformed"
        rm a.png a.gif
    done
done
prints 'population 116' life_run r.cells --generations 2^60 --plot a.gif

# Mistakes. This run would never end, so its flags must be refused first.
endless=(life_run r.cells --rule B1357/S1357:T1001,1003 --generations 2^62)
refuses 'must end in .rle' "${endless[@]}" --output a.txt
refuses 'must end in .png or .gif' "${endless[@]}" --plot a.svg
refuses 'cannot write none/a.rle' "${endless[@]}" --output none/a.rle
refuses 'cannot write none/a.gif' "${endless[@]}" --plot none/a.gif
refuses '--generations' life_run glider.rle
refuses '--generations' life_run glider.rle --generations -1
refuses 'cannot read none.rle' life_run none.rle --generations 1
refuses 'B0' life_run glider.rle --generations 1 --rule B03/S23
refuses '--rule: rule "B3/S23:K8*,8" is on a Klein bottle' life_run glider.rle --generations 1 --rule 'B3/S23:K8*,8'
refuses 'needs --memory' life_run glider.rle --generations 1 --rule B3/S23:T9000,9000 --memory 10
printf 'x = 3, y = 1, rule = Unheard\n3o!\n' >unknown.rle
refuses 'unknown.rle, line 1, column 22: rule "Unheard" is an unknown name' life_run unknown.rle --generations 1
prints 'population 3' life_run unknown.rle --generations 1 --rule B3/S23
refuses '--rules: "none" is not a folder' life_run glider --generations 1 --rules none
refuses 'but WireWorld has 4 states' life_run wire.rle --identify
refuses 'B3/S23 takes it as plain Life' life_run glider --rule LifeHistory --identify
refuses 'plaintext cannot hold a cell in state 3' life_run wire.rle --generations 1 --output wire.cells
refuses 'needs --memory' life_run wire.rle --generations 1 --rule WireWorld:T3000,3000 --memory 10
life_run glider --generations 1 --rule B9/S 2>err || [ $? = 2 ] || fail "a bad --rule is not a usage error"

# A save that fails loses neither the old file, the printed result nor the other save.
refuses 'too large for RLE' life_run r.cells --generations 2^40 --output same.rle
[ "$(tail -n 1 out)" = 'population 116' ] || fail "the result was not printed"
prints 'Gen=4' cat same.rle
if [ -w /dev/full ]; then
    for plot in full.png full.gif; do
        ln -s /dev/full $plot
        for rule in B3/S23 B3/S23:T600,600; do
            refuses "cannot write $plot" life_run r.cells --generations 1103 --rule $rule --plot $plot --output kept.rle
            [ "$(tail -n 1 out)" = 'population 116' ] || fail "the result was not printed"
            prints 'generation 1103' life_run kept.rle --generations 0
            rm kept.rle
        done
    done
fi

# Files that ask for too much. Sanitizers cannot start under a cap on address space.
capped() { (ulimit -v 1000000 && exec "$@"); }
capped life_run --help >/dev/null 2>&1 || capped() { "$@"; }
too_much() {
    printf "$2" >big
    refuses "$1" capped life_run big --generations 1
}
too_much rle_side 'x = 1, y = 1\n99999999999999999999o!'
too_much pattern_squares 'x = 1, y = 1\n1999999999o!'
too_much rle_side 'x = 1000000000000, y = 1000000000000\no!'
too_much board_cells 'x = 1, y = 1, rule = B3/S23:T2000000000,2000000000\no!'
too_much 'refers forward' '[M2]\n4 2 0 0 0\n'
too_much 'nests too deeply' "[M2]\n*\$\n$(for ((n = 1; n < 200; n++)); do echo "$((n + 3)) $n 0 0 0"; done)"
head -c 10000000 /dev/zero | gzip >part.gz
for _ in {1..200}; do cat part.gz; done >bomb.gz
refuses unzipped_bytes capped life_run bomb.gz --generations 1

# Pictures are in the rule's colours: here the last frame of each has a cell of (1, 2, 3).
needs convert
for rule in Cycle Cycle:P5,5; do
    for plot in dot.png dot.gif; do
        life_run dot.rle --generations 1 --rule $rule --rules rules --plot $plot >/dev/null
        prints '#010203' convert "$plot[-1]" -unique-colors -depth 8 txt:
    done
done

needs tmux
start_terminal "${endless[*]}"
await_screen 'of 4611686018427387904 (0%)'

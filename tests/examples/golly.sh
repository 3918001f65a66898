#!/usr/bin/env bash
# bgolly as the oracle: for its own collection, for the files that we write, and for where a pattern lies on its grid.
source "$(dirname "$0")/../support/check.sh"
needs bgolly python3

# same_in_golly FILE GENERATIONS [RULE]: both programs reach the same cells in the same places.
same_in_golly() {
    rm -f golly.mc
    life_run "$1" --generations "$2" ${3:+--rule "$3"} --output ours.rle >expected
    bgolly -a HashLife -m "$(sed -n 's/^generation //p' expected)" ${3:+-r "$3"} -o golly.mc "$1" >log 2>&1
    life_run golly.mc --generations 0 --output theirs.rle >out
    diff <(grep -v '^#' ours.rle && grep box expected) <(grep -v '^#' theirs.rle && grep box out) ||
        fail "bgolly differs on $1: $(head -c 300 "$1")"
}

acorn='bo$3bo$2o2b3o!'
printf '#CXRLE Pos=-11,6\n#N Acorn\n#C x = 1, y = 1 3o$!\nx = 7, y = 3\n%s\n' "$acorn" >acorn.rle
for rule in B3/S23 B36/S23 B3/S23:T41,30 B3/S23:P30,41; do
    for name in a.rle a.rle.gz a.mc a.mc.gz; do
        life_run acorn.rle --generations 60 --rule $rule --output $name >/dev/null
        same_in_golly $name 100
    done
done
same_in_golly acorn.rle 100 B3/S23:P30,41

# Plaintext has no position for bgolly, and it leaves the position out of the RLE that it writes.
life_run acorn.rle --generations 300 --output a.cells >/dev/null
life_run a.cells --generations 0 --output ours.rle >/dev/null
bgolly -m 0 -o golly.rle a.cells >log 2>&1
diff <(grep -v '^#' ours.rle | tr -d '\n') <(grep -v '^#' golly.rle | tr -d '\n')

for size in 'x = 7, y = 3' 'x = 8, y = 4' 'x = 0, y = 0' 'x = 7, y = 99'; do
    for grid in P20,15 P15,20; do
        printf '%s, rule = B3/S23:%s\n%s\n' "$size" $grid "$acorn" >placed.rle
        same_in_golly placed.rle 9
    done
done
printf '#Life 1.05\n#R 23/36\n#P -3 4\n.*\n...*\n#P -3 6\n**..***\n' >blocks.lif
same_in_golly blocks.lif 50
printf '#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n' >list.lif
same_in_golly list.lif 50

patterns=/usr/share/golly/Patterns
if [ ! -d $patterns ]; then
    echo "skipped: Golly's patterns are not in $patterns"
    exit 77
fi
compare() { python3 "$root/scripts/compare_with_golly.py" "$@"; }

# bgolly reads our files of many states.
mkdir written
for rule in 345/2/4 345/2/4:T41,30 LifeHistory Langtons-Loops:P30,41 B2-a/S12 R2,C3,M1,S2..6,B3..4,NM; do
    for format in rle mc; do
        [[ $rule$format != R2*mc ]] || continue # Its Larger than Life reads only RLE.
        life_run acorn.rle --generations 9 --rule $rule --output "written/${rule//[^[:alnum:]]/}.$format" >/dev/null
    done
done
prints '11 agree' compare "$(command -v life_run)" --patterns written --generations 10

# The comparison sees cells that are right in number and wrong in place.
cat >askew <<'END'
#!/usr/bin/env bash
[[ $1 != written/* ]] || { sed 's/Pos=/Pos=1/; s/Pos=1-/Pos=-1/' "$1" >askew.rle && set -- askew.rle "${@:2}"; }
exec life_run "$@"
END
chmod +x askew
rm -f written/*.mc written/*[TP][0-9]*
compare ./askew --patterns written --generations 10 --jobs 1 >out && fail "moved cells were taken to be the same"
grep -q '^0 agree with bgolly, 0 refused, 4 failed' out && grep -q 'cells differ' out || fail "$(cat out)"

# A few generations use every reader and rule. `./dev golly` runs more.
prints ' 0 failed' compare "$(command -v life_run)" --generations 6
agreed=$(tail -n 1 out)
((${agreed%% *} >= 315)) || fail "too few files were run: $agreed"

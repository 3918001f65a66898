#!/usr/bin/env bash
source "$(dirname "$0")/../support/check.sh"

policy='[0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]'
prints --max-iterations frozen_lake --help
prints "$policy" frozen_lake
grep -q 'after 243 sweeps' out
grep -q '←' out
prints 'start is 0.823529' frozen_lake --theta 1e-12 --max-iterations 1e5
prints 'start is 0.41464' frozen_lake --map 8x8 --gamma 0.99 --theta 1e-10

printf '\xef\xbb\xbfSFFF\r\nFHFH\r\nFFFH\r\nHFFG' >saved.txt
prints "$policy" frozen_lake --map saved.txt --plot lake.svg
grep -q '</svg>' lake.svg

printf 'SF\nHX\n' >bad.txt
refuses 'bad.txt, line 2, column 2' frozen_lake --map bad.txt
refuses 'cannot read 5x5' frozen_lake --map 5x5
refuses 'ran out of iterations' frozen_lake --max-iterations 10
refuses '--gamma: "1.5" is not between 0 and 1' frozen_lake --gamma 1.5
refuses '.svg' frozen_lake --plot lake.png
refuses 'No space left' bash -c 'frozen_lake >/dev/full'

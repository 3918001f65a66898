#!/usr/bin/env bash
# gallery.sh PROGRAMS FOLDER: draws the pictures that the README and the manual show.
set -euo pipefail
PATH=$(cd "$1" && pwd):$PATH
cd "$2"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

trainer_stats --fast --seed 1 --rows 40 --cols 46 --probability 0.15 --simulations 100000 --plot catches.svg >/dev/null
gambler --plot gambler.svg >/dev/null
frozen_lake --map 8x8 --gamma 0.99 --plot lake.svg >/dev/null

# The R-pentomino on a torus, from when it has spread.
printf 'x = 3, y = 3, rule = B3/S23:T80,80\nb2o$2o$bo!\n' >"$scratch/pentomino.rle"
life_run "$scratch/pentomino.rle" --generations 400 --output "$scratch/spread.rle" >/dev/null
life_run "$scratch/spread.rle" --generations 100 --plot life.gif >/dev/null
du -b catches.svg gambler.svg lake.svg life.gif

"""trainer.py python|numba WALKS: times the trainer's job, and prints the seconds and a digest of the counts."""
import random
import sys
import time

ROWS, COLS, P, TURNS, SEED = 40, 46, 0.15, 250, 446


def run(walks, counts):
    random.seed(SEED)
    for _ in range(walks):
        row, col = ROWS // 2, COLS // 2
        for _ in range(TURNS):
            side = random.randint(0, 3)
            if side == 0:
                if row > 0:
                    row -= 1
            elif side == 1:
                if row < ROWS - 1:
                    row += 1
            elif side == 2:
                if col < COLS - 1:
                    col += 1
            elif col > 0:
                col -= 1
            if random.random() < P:
                counts[row * COLS + col] += 1


counts = [0] * (ROWS * COLS)
if sys.argv[1] == "numba":
    import numba
    import numpy

    counts = numpy.array(counts)
    run = numba.njit(run)
    run(0, counts)  # compiles it
start = time.perf_counter()
run(int(sys.argv[2]), counts)
print(time.perf_counter() - start, sum((cell + 1) * int(count) for cell, count in enumerate(counts)))

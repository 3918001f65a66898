"""walks.py usual|tuned JOB DIMENSIONS WALKS STEPS: times a job in Numba.

Prints the seconds, and the mean and standard error of what each walk measured. JOB is `squared` for the squared
displacement, `return` for the steps until the first return, or `distinct` for the sites visited.

Both loops pack the coordinates into one integer, and step by a table, with no branch. The usual one draws from Numba's
generator. The tuned one has xoshiro256++ written into it, and takes as many steps from a word as it can. Where there are
six directions, it does not correct their bias of 1 in 16,384.
"""
import sys
import time

import numba
import numpy

U = numpy.uint64
TUNED, JOB, DIMENSIONS = sys.argv[1] == "tuned", sys.argv[2], int(sys.argv[3])
WALKS, STEPS = int(sys.argv[4]), int(sys.argv[5])
SQUARED, RETURN, DISTINCT = (JOB == name for name in ("squared", "return", "distinct"))
SIDES = 2 * DIMENSIONS
BITS = {1: 1, 2: 2, 3: 16}[DIMENSIONS]  # for each step
PER_WORD = 64 // BITS if TUNED else STEPS
WIDTH = 16 * int(STEPS**0.5) + 1 if DISTINCT else 1 << 21  # No walk comes near the edge.


@numba.njit(inline="always")
def rotated(x, bits):
    return x << U(bits) | x >> U(64 - bits)


@numba.njit
def run(walks, moves, stamps, start):
    numpy.random.seed(1)
    a, b, c, d = U(0x1234567), U(0x89ABCDEF01), U(0x7654321987), U(0xFEDCBA98765)
    word = U(0)
    total = squares = 0.0
    for walk in range(1, walks + 1):
        at, taken, sites = start, 0, 1
        if DISTINCT:
            stamps[at] = walk
        while taken < STEPS and not (RETURN and taken > 0 and at == start):
            if TUNED:
                word, shifted = rotated(a + d, 23) + a, b << U(17)
                c ^= a
                d ^= b
                b ^= c
                a ^= d
                c ^= shifted
                d = rotated(d, 45)
            for _ in range(PER_WORD):
                if TUNED:
                    at += moves[(word & U((1 << BITS) - 1)) * U(SIDES) >> U(BITS)]
                    word >>= U(BITS)
                else:
                    at += moves[int(numpy.random.random() * SIDES)]
                taken += 1
                if DISTINCT:
                    sites += stamps[U(at)] != walk
                    stamps[U(at)] = walk
                if RETURN and at == start:
                    break
        value = taken if RETURN else sites
        if SQUARED:
            value = 0
            for _ in range(DIMENSIONS):
                value += (at % WIDTH - WIDTH // 2) ** 2
                at //= WIDTH
        total += value
        squares += float(value) ** 2
    return total, squares


assert STEPS % PER_WORD == 0
moves = numpy.array([sign * WIDTH**axis for axis in range(DIMENSIONS) for sign in (1, -1)])
start = sum(WIDTH // 2 * WIDTH**axis for axis in range(DIMENSIONS))
stamps = numpy.zeros(WIDTH**DIMENSIONS if DISTINCT else 1, numpy.int32)
run(0, moves, stamps, start)  # compiles it
began = time.perf_counter()
total, squares = run(WALKS, moves, stamps, start)
seconds = time.perf_counter() - began
print(seconds, total / WALKS, ((squares - total * total / WALKS) / (WALKS - 1) / WALKS) ** 0.5)

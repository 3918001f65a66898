"""Prints python_draws.txt: for each seed, its first word and a digest of a long run of each kind of draw."""
import random

LEAST, MOST = -(2**63), 2**63 - 1
SEEDS = [0, 1, 446, -446, 2**32 - 1, 2**32, -(2**32) - 5, MOST, LEAST, 2**63 + 12345, 2**64 - 1]
RANGES = [(0, 3), (1, 6), (7, 7), (-5, 5), (0, 63), (1, 127), (0, 127),
          (0, 2**31 - 1), (0, 2**32 - 2), (0, 2**32 - 1), (0, 2**32), (-(10**15), 10**15),
          (0, MOST), (LEAST, MOST - 1), (LEAST, MOST)]


def digest(draws):
    total = 0
    for draw in draws:
        total = (total * 1000003 + draw) % 2**64
    return total


for seed in SEEDS:
    rng = random.Random(seed)
    print(seed, rng.getrandbits(32),
          digest(int(rng.random() * 2**53) for _ in range(1000)),
          digest(rng.getrandbits(count) for _ in range(20) for count in range(65)),
          digest(rng.randint(*bounds) for _ in range(1000) for bounds in RANGES))

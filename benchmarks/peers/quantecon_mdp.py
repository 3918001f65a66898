"""Times QuantEcon's sparse DiscreteDP on the models of support/mdp_models.hpp.

Usage: quantecon_mdp.py sweep|solve random|lake SIZE GAMMA [METHOD[:K] ...]

Prints the median seconds, and then every 97th value. Given several methods, it reports the fastest.
"""
import os
import sys
import time

for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[name] = "1"

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix


def scatter(count, first=0):
    z = (np.arange(count, dtype=np.uint64) + np.uint64(first + 1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


def model(reward, probability, next_state, states, gamma):
    rows, width = next_state.shape
    first = np.arange(rows + 1, dtype=np.int32) * width
    matrix = csr_matrix((probability.ravel(), next_state.astype(np.int32).ravel(), first), shape=(rows, states))
    matrix.sum_duplicates()
    actions = rows // states
    return DiscreteDP(reward, matrix, gamma, np.arange(rows) // actions, np.arange(rows) % actions)


def random_model(states, gamma):
    draws = scatter(states * 10 * 21).reshape(-1, 21)
    probability = draws[:, :10] / draws[:, :10].sum(axis=1, keepdims=True)
    problem = model(draws[:, 20].copy(), probability, draws[:, 10:20] * states, states, gamma)
    return problem, np.zeros(states, dtype=bool)


def lake(side, gamma):
    """Holes and the goal lead only to themselves, with no reward."""
    cell = np.arange(side * side)
    ended = scatter(cell.size) < 0.05
    ended[0], ended[-1] = False, True
    row, col = divmod(cell, side)
    ways = [np.clip(row + down, 0, side - 1) * side + np.clip(col + right, 0, side - 1)
            for down, right in ((0, -1), (1, 0), (0, 1), (-1, 0))]
    target = np.stack([ways[(action + turn) % 4] for action in range(4) for turn in (3, 0, 1)], axis=1)
    reward = ((target == cell[-1]) & ~ended[:, None]).reshape(-1, 3).mean(axis=1)
    target = np.where(ended[:, None], cell[:, None], target).reshape(-1, 3)
    return model(reward, np.full(target.shape, 1 / 3), target, cell.size, gamma), ended


def median_seconds(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result


def solve(problem, method):
    name, _, k = method.partition(":")
    return problem.solve(name, epsilon=1e-6, max_iter=10**9, k=int(k or 20)).v


def main(work, kind, size, gamma, *methods):
    build = {"random": random_model, "lake": lake}[kind]
    problem, ended = build(int(size), float(gamma))
    if work == "sweep":
        values = np.where(ended, 0.0, scatter(ended.size, 1 << 40))
        out = problem.bellman_operator(values)  # compiles it
        seconds, result = median_seconds(lambda: problem.bellman_operator(values, Tv=out), 21)
    else:
        runs = []
        for method in methods:
            solve(build(10, float(gamma))[0], method)  # compiles it
            runs.append(median_seconds(lambda: solve(problem, method), 3))
            print(f"QuantEcon, {kind}, {method}: {runs[-1][0]:.3f} s", file=sys.stderr)
        seconds, result = min(runs, key=lambda run: run[0])
    print(seconds, *result[::97].tolist())


main(*sys.argv[1:])

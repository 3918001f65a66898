#!/usr/bin/env python3
"""Runs each pattern of Golly's collection with life_run and with bgolly, and compares the cells.

Both programs save their results, which this script reads for itself: every cell must have the same state and place.
Lists the files that life_run refuses, with its reasons. Exits with 1 if a result differs, if a file is turned down for
any cause but those in REFUSAL, or if nothing was compared.
"""

import argparse
import concurrent.futures
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile

EXTENSIONS = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".zip")
# What life_run says of a rule, grid or format that it does not run.
REFUSAL = re.compile(
    r"zip archive|compiled into Golly|is a B0 rule|endless tube"
    r"|is on a (Klein bottle|cross-surface|sphere|shifted torus)"
)
LARGER_THAN_LIFE = "Larger than Life"


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace")


def algorithm_for(rule):
    """bgolly takes the rule from the file, so a rule that life_run has misread still shows as a difference."""
    rule = rule.partition(":")[0]
    if "," in rule:
        return LARGER_THAN_LIFE
    if re.fullmatch(r"MAP[\w+/]{86}|W\d+", rule):
        return "HashLife"
    return ["RuleLoader", "HashLife", "Generations"][rule.count("/")]


class Quadtrees:
    """Numbers the squares of macrocell files, so that two squares of one size are equal just when their numbers are.

    A single cell's number is its state, and an empty square's is 0.
    """

    def __init__(self):
        self.quadrants = [(0, 0, 0, 0)]
        self.numbers = {(0, 0, 0, 0): 0}

    def join(self, *quadrants):
        if quadrants not in self.numbers:
            self.numbers[quadrants] = len(self.quadrants)
            self.quadrants.append(quadrants)
        return self.numbers[quadrants]

    def leaf(self, line):
        """A two-state file spells out each square of 8 x 8."""
        rows = [[int(cell == "*") for cell in row.ljust(8)] for row in (line.split("$") + [""] * 8)[:8]]
        while len(rows) > 1:
            pairs = zip(rows[::2], rows[1::2])
            rows = [list(map(self.join, upper[::2], upper[1::2], lower[::2], lower[1::2])) for upper, lower in pairs]
        return rows[0][0]

    def read(self, lines, root_level=70):
        """The number of the square of side 2^root_level that is centred where the file's last square is."""
        level, squares = 1, [0]
        for line in lines:
            if line.startswith((".", "*", "$")):
                level = 3
                squares.append(self.leaf(line))
            else:
                level, *parts = map(int, line.split())
                squares.append(self.join(*(parts if level == 1 else (squares[part] for part in parts))))
        nw, ne, sw, se = self.quadrants[squares[-1]]
        for _ in range(level, root_level):
            nw, ne = self.join(0, 0, 0, nw), self.join(0, 0, ne, 0)
            sw, se = self.join(0, sw, 0, 0), self.join(se, 0, 0, 0)
        return self.join(nw, ne, sw, se)


def cell_lines(path):
    lines = path.read_text(errors="replace").splitlines()
    return [line for line in lines if not line.startswith(("#", "[M2]", "x ="))]


def rle_runs(lines):
    """Both programs write the longest runs that they can, so equal cells give equal text."""
    return "".join(lines).replace("b", ".").replace("o", "A")


def golly_box(bgolly, path, generations, folder):
    """The bounding box as life_run prints it, for bgolly leaves the position out of RLE."""
    (folder / "script").write_text(f"step {generations}\nedges\nquit\n")
    log = run(*bgolly, "--exec", folder / "script", path)
    edges = re.search(r"Bounding box (\S+) (\S+) \.\. (\S+) (\S+)", log.stdout)
    left, top, right, bottom = (int(edge.replace(",", "")) for edge in edges.groups())
    return f"{bottom - top + 1} x {right - left + 1} at ({top}, {left})"


def compare(args, path, folder):
    """Returns "same", "refused" or "FAILED", and the detail."""
    ours, theirs = folder / "ours.mc", folder / "theirs.mc"
    result = run(args.life_run, path, "--generations", args.generations, "--output", ours)
    if result.returncode != 0:
        reason = result.stderr.strip().removeprefix("life_run: ").removeprefix(str(path)).lstrip(",: ")
        if result.returncode == 1 and REFUSAL.search(reason):
            return "refused", reason
        return "FAILED", f"life_run exited with {result.returncode}: {reason}"
    said = dict(re.findall(r"^(rule|generation|bounding box|population) (.*)$", result.stdout, re.MULTILINE))

    algorithm = algorithm_for(said["rule"])
    if algorithm == LARGER_THAN_LIFE:  # which cannot write macrocell
        run(args.life_run, ours, "--generations", 0, "--output", ours.with_suffix(".rle"))
        ours, theirs = ours.with_suffix(".rle"), theirs.with_suffix(".rle")
    bgolly = (args.bgolly, "-a", algorithm, "-s", f"{args.rules}/")
    # bgolly is told where to stop, which matters for a file that was saved after generation 0.
    log = run(*bgolly, "-m", said["generation"], "-o", theirs, path)
    population = re.search(rf"^{said['generation']}: (\d+)$", log.stdout.replace(",", ""), re.MULTILINE)
    if not population or not theirs.exists():
        return "FAILED", f"bgolly's {algorithm} gave no result: {(log.stdout + log.stderr).strip().splitlines()[-1]}"
    if population[1] != said["population"]:
        return "FAILED", f"life_run has population {said['population']}, and bgolly {population[1]}"
    read = rle_runs if algorithm == LARGER_THAN_LIFE else Quadtrees().read
    ours, theirs = cell_lines(ours), cell_lines(theirs)
    if ours != theirs and read(ours) != read(theirs):
        return "FAILED", "the populations are equal, but the cells differ"
    if algorithm == LARGER_THAN_LIFE and said["population"] != "0":
        if (box := golly_box(bgolly, path, args.generations, folder)) != said["bounding box"]:
            return "FAILED", f"life_run has the cells in {said['bounding box']}, and bgolly in {box}"
    return "same", f"population {said['population']}, by {algorithm}"


def compare_in_new_folder(args, path):
    with tempfile.TemporaryDirectory() as folder:
        return compare(args, path, pathlib.Path(folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("life_run", help="the path of the life_run program")
    parser.add_argument("--patterns", type=pathlib.Path, default="/usr/share/golly/Patterns", help="(%(default)s)")
    parser.add_argument("--rules", default="/usr/share/golly/Rules", help="where bgolly finds them (%(default)s)")
    parser.add_argument("--bgolly", default="bgolly", help="the path of bgolly")
    parser.add_argument("--generations", type=int, default=100, help="(%(default)s)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="files at a time (%(default)s)")
    parser.add_argument("--verbose", action="store_true", help="list the files that agree, too")
    args = parser.parse_args()
    for program in (args.life_run, args.bgolly):
        if shutil.which(program) is None:
            parser.error(f"cannot run {program}; Debian's golly package has bgolly, and ./dev builds life_run")
    paths = sorted(p for p in args.patterns.rglob("*") if p.name.lower().removesuffix(".gz").endswith(EXTENSIONS))

    totals = {"same": 0, "refused": 0, "FAILED": 0}
    with concurrent.futures.ThreadPoolExecutor(args.jobs) as pool:
        for path, (verdict, detail) in zip(paths, pool.map(lambda path: compare_in_new_folder(args, path), paths)):
            totals[verdict] += 1
            if verdict != "same" or args.verbose:
                print(f"{verdict} {path.relative_to(args.patterns)}: {detail}", flush=True)
    print(f"{totals['same']} agree with bgolly, {totals['refused']} refused, {totals['FAILED']} failed")
    return 0 if totals["same"] > 0 and totals["FAILED"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())

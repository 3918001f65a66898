#!/usr/bin/env python3
"""Runs each pattern of Golly's collection with life_run and with bgolly, and compares the populations.

Lists the files that life_run refuses, with its reasons. Exits with 1 if a population differs, if a file is turned
down for any cause but its rule or format, or if nothing was compared.
"""

import argparse
import concurrent.futures
import os
import pathlib
import re
import shutil
import subprocess
import sys

EXTENSIONS = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".zip")
# What life_run says of a rule, grid or format that it does not run.
REFUSAL = re.compile(r"supported|\bB0\b|zip archive")


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace")


def golly_population(bgolly, path, last):
    # QuickLife, the default, cannot read macrocell.
    algorithm = "HashLife" if ".mc" in path.suffixes else "QuickLife"
    result = run(bgolly, "-a", algorithm, "-m", last, path)
    counts = re.findall(r"^([\d,]+): ([\d,]+)$", result.stdout, re.MULTILINE)
    populations = {int(generation.replace(",", "")): int(count.replace(",", "")) for generation, count in counts}
    return populations.get(last)


def compare(args, path):
    """Returns "same", "refused" or "FAILED", and the detail."""
    result = run(args.life_run, path, "--generations", args.generations)
    if result.returncode != 0:
        reason = result.stderr.strip().removeprefix("life_run: ").removeprefix(str(path)).lstrip(",: ")
        if result.returncode == 1 and REFUSAL.search(reason):
            return "refused", reason
        return "FAILED", f"life_run exited with {result.returncode}: {reason}"
    ours = int(result.stdout.splitlines()[-1].removeprefix("population "))
    # bgolly is told where to stop, which matters for a file that was saved after generation 0.
    last = int(re.search(r"^generation (\d+)$", result.stdout, re.MULTILINE)[1])
    theirs = golly_population(args.bgolly, path, last)
    if ours != theirs:
        return "FAILED", f"life_run has population {ours}, and bgolly {'gave none' if theirs is None else theirs}"
    return "same", f"population {ours}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("life_run", help="the path of the life_run program")
    parser.add_argument("--patterns", type=pathlib.Path, default="/usr/share/golly/Patterns", help="(%(default)s)")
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
        for path, (verdict, detail) in zip(paths, pool.map(lambda path: compare(args, path), paths)):
            totals[verdict] += 1
            if verdict != "same" or args.verbose:
                print(f"{verdict} {path.relative_to(args.patterns)}: {detail}", flush=True)
    print(f"{totals['same']} agree with bgolly, {totals['refused']} refused, {totals['FAILED']} failed")
    return 0 if totals["same"] > 0 and totals["FAILED"] == 0 else 1


if __name__ == "__main__":
    sys.exit(main())

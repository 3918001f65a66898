#!/usr/bin/env python3
"""Runs clang-tidy on every source file, given a configured build tree.

Nearly all of its time goes on the headers that every file includes, so files share a unit where they can.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def compiler_flags(build: Path) -> list[str]:
    """Every include path, definition and warning that any target uses."""
    commands = " ".join(entry["command"] for entry in json.loads((build / "compile_commands.json").read_text()))
    words = shlex.split(commands.replace("-isystem ", "-isystem"))
    return list(dict.fromkeys(word for word in words if re.match(r"-(I|isystem|D|W|std)", word)))


def units() -> list[list[Path]]:
    """Each folder of tests is one unit, as it is in the build. Every other file is its own."""
    found: dict[Path, list[Path]] = {}
    for folder in ("tests", "examples", "benchmarks"):
        for path in sorted((ROOT / folder).rglob("*.cpp")):
            shares = "TEST_CASE" in path.read_text()
            found.setdefault(path.parent if shares else path, []).append(path)
    return [*found.values(), sorted((ROOT / "include").rglob("*.hpp"))]


def check(files: list[Path], unit: Path, flags: list[str]) -> bool:
    unit.write_text("".join(f'#include "{file}" // NOLINT(bugprone-suspicious-include)\n' for file in files))
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, file=sys.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags = compiler_flags(build)
    work = units()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda n: check(work[n], build / f"tidy_{n}.cpp", flags), range(len(work))))
    print(f"{sum(map(len, work))} files checked in {len(work)} units, {results.count(False)} with findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times the compiler on the README's programs, beside a file with only the headers that a student would include."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ("iostream", "random", "vector", "boost/random/mersenne_twister.hpp")
TARGET = 3.0
RUNS = 7


def seconds(source: Path, level: str) -> float:
    start = time.perf_counter()
    compiler = os.environ.get("CXX", "g++")
    subprocess.run([compiler, "-std=c++20", level, f"-I{ROOT / 'include'}", "-c", source, "-o", os.devnull], check=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain.cpp"
        plain.write_text("".join(f"#include <{header}>\n" for header in HEADERS) + "int main() {}\n")
        for name in ("readme.cpp", "tour.cpp"):
            for level in ("-O2", "-O0"):
                pairs = [(seconds(ROOT / "examples/manual" / name, level), seconds(plain, level)) for _ in range(RUNS)]
                ours, theirs = map(statistics.median, zip(*pairs))
                verdict = "met" if ours <= TARGET * theirs else "MISSED"
                target = f"; target at most {TARGET:g}x: {verdict}" if name == "readme.cpp" else ""
                print(f"{name} at {level}: {ours:.2f} s beside {theirs:.2f} s, {ours / theirs:.2f}x{target}")


if __name__ == "__main__":
    main()

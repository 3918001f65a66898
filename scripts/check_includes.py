#!/usr/bin/env python3
"""Checks that includes run one way between modules, and that programs keep to public names."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BOTTOM = {"detail", "execution", "version"}
BASE = BOTTOM | {"grid", "random"}
CORE = BASE | {"walk", "life", "mdp"}
MAY_INCLUDE = {
    "detail": BOTTOM,
    "execution": BOTTOM,
    "version": set(),
    "grid": BOTTOM | {"grid"},
    "random": BOTTOM | {"random"},
    "walk": BASE | {"walk"},
    "life": BASE | {"life"},
    "mdp": BASE | {"mdp"},
    "cellwise": CORE,
    "io": CORE | {"io"},
    "mpi": CORE | {"io", "mpi"},  # io, for the safe replacement of a checkpoint
}
# The core never prints or reads files.
NOT_IN_CORE = {"iostream", "fstream", "cstdio", "filesystem"}


def includes(path: Path) -> list[tuple[int, str]]:
    lines = enumerate(path.read_text().splitlines(), 1)
    return [(n, found[1]) for n, line in lines if (found := re.match(r'\s*#\s*include\s*[<"](.+?)[>"]', line))]


def module_of(header: str) -> str:
    """cellwise/life/rule.hpp and cellwise/life.hpp are both in `life`."""
    return header.split("/")[1].removesuffix(".hpp")


def fault_in_library(module: str, header: str) -> str | None:
    if header.startswith("cellwise/"):
        allowed = module_of(header) in MAY_INCLUDE[module]
        return None if allowed else f"{module} may not include {module_of(header)}"
    is_standard = re.fullmatch(r"[a-z_]+", header) and header not in NOT_IN_CORE
    if module in CORE and not is_standard and not header.startswith("boost/random/"):
        return f"the core may not include <{header}>"
    return None


def main() -> int:
    faults = []
    headers = sorted((ROOT / "include").rglob("*.hpp"))
    for path in headers:
        module = module_of(path.relative_to(ROOT / "include").as_posix())
        faults += [(path, n, fault) for n, header in includes(path) if (fault := fault_in_library(module, header))]
    for path in sorted(ROOT.glob("examples/**/*.[ch]pp")):
        lines = enumerate(path.read_text().splitlines(), 1)
        faults += [(path, n, "examples use public names only") for n, line in lines if re.search(r"\bdetail(/|::|;)", line)]
    for path, line, fault in faults:
        print(f"{path.relative_to(ROOT)}:{line}: {fault}", file=sys.stderr)
    print(f"{len(headers)} headers checked, {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

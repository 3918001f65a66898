#!/usr/bin/env python3
"""Checks that the docs quote real programs, that their links lead somewhere, that they list every public name, and
that each options struct is shown with its members in their real order."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The pages that list names. A word in a page on a format or a program makes no name public.
REFERENCE = "\n".join(text for page in PAGES if (text := page.read_text()).startswith("# Reference: "))
GALLERY_BYTES = 1_000_000
TYPE = r"(?:class|struct|concept|using|enum class) (\w+)"
FUNCTION_OR_CONSTANT = r"(?!template|static_assert)[\w\[][^(=]*[ &*](\w+)(?:\(| =)"


def unindented(code: str) -> str:
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


def unquoted_code() -> Iterator[str]:
    programs = [unindented(path.read_text()) for path in (ROOT / "examples").rglob("*.[ch]pp")]
    for page in PAGES:
        for block in re.findall(r"```(?:cpp|c\+\+)\n(.*?)```", page.read_text(), re.S):
            if not any(unindented(block) in program for program in programs):
                yield f"{page.relative_to(ROOT)}: no program in examples/ has the code that starts: {block[:60]!r}"


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links() -> Iterator[str]:
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page.relative_to(ROOT)}: the link to {link} leads nowhere"


def public_names(header: Path) -> Iterator[str]:
    """What is declared outside `detail` at the left margin, which is where clang-format puts namespace members."""
    namespaces: list[str] = []
    for line in header.read_text().splitlines():
        if opened := re.match(r"namespace ([\w:]*) ?\{", line):
            namespaces.append(opened[1])
        elif line.startswith("} // namespace"):
            namespaces.pop()
        elif namespaces and "detail" not in "".join(namespaces):
            if found := re.match(f"{TYPE}|{FUNCTION_OR_CONSTANT}", line):
                yield found[1] or found[2]


def unlisted_names() -> Iterator[str]:
    listed = set(re.findall(r"\w+", REFERENCE))
    for header in sorted((ROOT / "include").rglob("*.hpp")):
        for name in sorted(set(public_names(header)) - listed):
            yield f"{header.relative_to(ROOT)}: {name} is public, but no page titled 'Reference: ...' lists it"


def misordered_options() -> Iterator[str]:
    for header in sorted((ROOT / "include").rglob("*.hpp")):
        for name, body in re.findall(r"^struct (\w+Options|Limits) \{\n(.*?)^\};", header.read_text(), re.M | re.S):
            declared = re.findall(r"^    [\w:][\w:<>, ]* (\w+)(?:\{\}| = .*);", body, re.M)
            table = re.search(rf"^\| `(?:io::)?{name}` \| Type \|.*\n.*\n((?:\|.*\n)+)", REFERENCE, re.M)
            if not table or re.findall(r"^\| `(\w+)`", table[1], re.M) != declared:
                yield f"docs/reference/ needs a table of {name}, with types, in this order: {', '.join(declared)}"


def main() -> int:
    faults = [*unquoted_code(), *broken_links(), *unlisted_names(), *misordered_options()]
    if (size := sum(path.stat().st_size for path in (ROOT / "docs/images").glob("*"))) > GALLERY_BYTES:
        faults.append(f"docs/images holds {size} bytes, and the most is {GALLERY_BYTES}")
    for fault in faults:
        print(fault, file=sys.stderr)
    print(f"{len(PAGES)} pages checked, {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

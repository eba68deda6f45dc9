"""Run the benchmark's sections and print one table.

A section is any module of this package that defines `measure() -> list[Row]`.
"""

import argparse
import importlib
import os
import platform
import re
import sys
import time
from pathlib import Path

from tests.tools.benchmarks.rows import markdown


def sections() -> list[str]:
    """Found in the source, so that running one section imports no other."""
    return sorted(
        path.stem
        for path in Path(__file__).parent.glob("*.py")
        if re.search(r"^def measure\(", path.read_text(encoding="utf-8"), re.MULTILINE)
    )


def main() -> None:
    known = sections()
    parser = argparse.ArgumentParser(
        prog="python -m tests.tools.benchmarks", description="Measure Chatkeep's speed."
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(known)} (default: all)")
    chosen = parser.parse_args().sections or known
    if unknown := [name for name in chosen if name not in known]:
        parser.error(f"no section named {unknown[0]}; choose from {', '.join(known)}")

    rows = []
    for name in chosen:
        started = time.monotonic()
        rows += (found := importlib.import_module(f"tests.tools.benchmarks.{name}").measure())
        print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
        for row in found:
            print(f"  {row.what}: {row.figure}", file=sys.stderr)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print(markdown(rows))


if __name__ == "__main__":
    main()

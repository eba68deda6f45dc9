"""The long report: python -m tests.tools.evenings. docs/developing/evenings.md has its method.

It exits 1 while a target is missed.
"""

import argparse
import pickle
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.tools.evenings import sections

SECTIONS = ("town", "sieges", "building", "specs")
# Lurkers, and the hours that they play.
_CROWDS = ((5, 4), (500, 2))


def rows(asked, folder):
    wanted, kept = asked.sections or SECTIONS, folder / "diary.pickle"
    if "town" in wanted or (set(wanted) != {"specs"} and not kept.exists()):
        diary = sections.play_town(folder, asked.hours, asked.seed, partial(_note_progress, kept))
        yield from sections.town_rows(diary)
    if "sieges" in wanted:
        yield from sections.siege_rows(folder, asked.hours, asked.seed, 3 * asked.trials, asked.at)
    if "building" in wanted:
        yield from sections.building_rows(folder, asked.hours, asked.seed, _CROWDS)
    if "specs" in wanted:
        yield from sections.spec_rows(range(asked.seed, asked.seed + asked.trials))


def _note_progress(kept, diary):
    kept.write_bytes(pickle.dumps(diary))
    hour, _, levels, spent = diary.evenings[-1]
    shares = [f"{gold:.0%} and {materials:.0%}" for gold, materials in spent.values()]
    peril = diary.sieges[-1][1]
    print(f"hour {hour:.0f}: peril {peril}, levels {list(levels.values())}, spent {shares}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--hours", type=int, default=50, help="an even number")
    parser.add_argument("--seed", type=int, default=0)
    # With only 32 sieges, a share's interval is wider than its target.
    parser.add_argument("--trials", type=int, default=8, help="for the specs; sieges get three times as many")
    parser.add_argument(
        "--at", type=int, nargs="+", default=(), help="the sieges of only these: 1, 10 or --hours"
    )
    parser.add_argument("--keep", type=Path, help="a folder for the town, which later runs' sections can use")
    asked = parser.parse_args()
    if set(asked.sections) - set(SECTIONS) or asked.hours < 2 or asked.hours % 2 or asked.trials < 1:
        parser.error(f"the sections are {', '.join(SECTIONS)}; --hours is even, and --trials at least 1")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        print("| What | Figure | Target |\n|---|---|---|")
        for what, figure, target, is_met in rows(asked, (asked.keep or Path(scratch)) / "evenings"):
            print(f"| {what} | {figure if is_met else f'**{figure}, missed**'} | {target} |", flush=True)
            missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()

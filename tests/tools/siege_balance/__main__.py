"""Prints the siege's balance as a Markdown table, and exits 1 if a target is missed."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor

from tests.tools.siege_balance.play import play
from tests.tools.siege_balance.sections import SECTIONS


class Runner:
    """Plays each trial once, however many sections ask for it."""

    def __init__(self, pool, scale=1, viewers=(), old_store=""):
        self.old_store, self.results = old_store, {}
        self._pool, self._scale, self._viewers = pool, scale, viewers

    def __call__(self, trials):
        trials = list(trials)
        new = [trial for trial in trials if trial not in self.results]
        self.results.update(zip(new, self._pool.map(play, new), strict=True))
        return [self.results[trial] for trial in trials]

    def seeds(self, count):
        return range(max(round(count * self._scale), 1))

    def sizes(self, sizes):
        return [size for size in sizes if size in (self._viewers or sizes)]


def rows(run, names):
    for name in names:
        yield from SECTIONS[name](run)
    held, waves = (
        sum(it.held for it in run.results.values()),
        sum(len(it.waves) for it in run.results.values()),
    )
    yield "Waves that the audit held", f"{held} of {waves:,}", "none", "**missed**" if held else "met"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"some of: {', '.join(SECTIONS)}")
    parser.add_argument("--seeds", type=float, default=1, help="times the usual number")
    parser.add_argument("--viewers", type=int, nargs="+", default=(), help="only these crowds")
    parser.add_argument("--old-store", default="", help="a store whose channel `demo` a lone hero visits")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    print("| What | Figure (95% interval; count) | Target | |\n|---|---|---|---|")
    missed = False
    with ProcessPoolExecutor() as pool:
        run = Runner(pool, options.seeds, options.viewers, options.old_store)
        for row in rows(run, options.sections or SECTIONS):
            print("| " + " | ".join(map(str, row)) + " |", flush=True)
            missed |= "missed" in row[-1]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

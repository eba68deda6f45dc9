"""Print the balance report as Markdown. Exits 1 if a target is missed."""

import argparse
import os
import sys
from collections import defaultdict
from multiprocessing import get_context
from statistics import mean, median

from tests.tools.balance.play import Stream, play

WAVES = 20
EARLY, LATE = 9, 15
# A lone viewer plays each class in turn. Fewer seeds serve a crowd, whose luck evens out.
SEEDS = {1: range(10), 5: range(8), 50: range(6), 500: range(2)}


def streams():
    for viewers, seeds in sorted(SEEDS.items(), reverse=True):
        for seed in seeds:
            yield Stream(viewers, seed, WAVES, first_class=seed)
            yield Stream(viewers, seed, WAVES, first_class=seed, steered=True)
        if viewers > 1:
            yield Stream(viewers, 0, 3, veterans=True, first_wave=14)


def xp_each(results):
    return mean(xp for result in results for xp in result.xp.values())


def wins(results):
    return mean(sum(won for _, won, _ in result.waves) for result in results)


def falls(results):
    return mean(result.deaths / result.stream.viewers for result in results)


def share_won(waves):
    return f"{sum(won for _, won, _ in waves)} of {len(waves)}"


def column(results):
    """The report's rows for one crowd, each with whether it meets its target."""
    idle = [r for r in results if not r.stream.steered and not r.stream.veterans]
    steered = [r for r in results if r.stream.steered]
    waves = [wave for result in idle for wave in result.waves]
    lengths = [seconds for result in idle + steered for number, _, seconds in result.waves if number > 1]
    early, late = [w for w in waves if w[0] <= EARLY], [w for w in waves if w[0] >= LATE]
    by_class = defaultdict(list)
    for result in idle:
        for user_id, xp in result.xp.items():
            by_class[result.classes[user_id]].append(xp)

    spread = f"{min(lengths):.0f} / {median(lengths):.0f} / {max(lengths):.0f}"
    yield (
        "Seconds a wave after the first: least / median / most",
        spread,
        20 <= min(lengths) <= max(lengths) <= 90,
    )
    yield f"Waves 1 to {EARLY} won", share_won(early), all(won for _, won, _ in early)
    yield f"Waves from {LATE} on won", share_won(late), not all(won for _, won, _ in late)
    for hero_class, earned in sorted(by_class.items()):
        ratio = mean(earned) / xp_each(idle)
        yield f"XP over the mean: {hero_class}", f"{ratio:.2f}", 0.7 <= ratio <= 1.4
    for result in results:
        if result.stream.veterans:
            ratio = result.xp["v0"] / mean(xp for user_id, xp in result.xp.items() if user_id != "v0")
            yield "A newcomer's XP over a veteran's", f"{ratio:.2f}", ratio > 0.5
    yield (
        "XP each: idle / steered",
        f"{xp_each(idle):.0f} / {xp_each(steered):.0f}",
        xp_each(steered) > xp_each(idle),
    )
    yield (
        f"Waves won of {WAVES}: idle / steered",
        f"{wins(idle):.1f} / {wins(steered):.1f}",
        wins(steered) > wins(idle),
    )
    yield (
        "Falls each: idle / steered",
        f"{falls(idle):.1f} / {falls(steered):.1f}",
        falls(steered) < falls(idle),
    )
    held = sum(result.held for result in results)
    yield "Waves that the audit held", str(held), not held


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.tools.balance", description=__doc__)
    parser.add_argument("--one-core", action="store_true", help="play one stream at a time")
    processes = 1 if parser.parse_args().one_core else None
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with get_context("spawn").Pool(processes) as pool:
        results = pool.map(play, list(streams()), chunksize=1)
    rows, missed = defaultdict(dict), False
    for viewers in sorted(SEEDS, reverse=True):
        for label, text, met in column([r for r in results if r.stream.viewers == viewers]):
            rows[label][viewers] = text if met else f"**{text} (missed)**"
            missed |= not met
    print(f"| Viewers | {' | '.join(map(str, SEEDS))} |\n|{'---|' * (len(SEEDS) + 1)}")
    for label, cells in rows.items():
        print(f"| {label} | {' | '.join(cells.get(viewers, '-') for viewers in SEEDS)} |")
    return missed


if __name__ == "__main__":
    sys.exit(main())

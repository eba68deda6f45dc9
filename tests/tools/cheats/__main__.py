"""Print, as Markdown, what each modified overlay gains. Exits 1 if one that should pass was held."""

import argparse
import os
import sys

from tests.tools.cheats.overlays import careless_toil, feign_a_stall, muzzle, reach, toil, token_blows

# Each kind's tricks, what its viewers type, and whether it should pass the audit. The first is the yardstick.
KINDS = {
    "Honest, idle viewers": ((), (), True),
    "Honest, all `!gather`": ((), ("!gather",), True),
    "Monsters never act": ((muzzle,), (), False),
    "Work without walking, at all times": ((careless_toil,), (), False),
    "Tuned: monsters hardly act": ((muzzle, token_blows), (), True),
    "Tuned: defenders strike from anywhere": ((reach, token_blows), (), True),
    "Tuned: work without walking": ((toil,), (), True),
    "Tuned: all three": ((muzzle, reach, token_blows, toil), (), True),
    "Tuned: all three, feigning a stall": ((muzzle, reach, feign_a_stall, token_blows, toil), (), True),
    "All three, untuned": ((muzzle, reach, careless_toil), (), False),
}


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.tools.cheats", description=__doc__)
    parser.add_argument("--viewers", type=positive, default=5)
    parser.add_argument("--minutes", type=positive, default=30, help="of game time, from a new town")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="the yardstick, and the kinds whose names hold this")
    options = parser.parse_args()
    if not any(options.only in name for name in KINDS):
        parser.error(f"--only: no kind's name holds {options.only!r}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from tests.tools.cheats.play import play

    print("| Overlay | XP an hour, each | Gold an hour, each | Waves won an hour | Best wave | Held |")
    print("|---|---|---|---|---|---|")
    hours, honest, caught = options.minutes / 60, None, False
    for name, (tricks, orders, passes) in KINDS.items():
        if honest and options.only not in name:
            continue
        took = play(tricks, orders, viewers=options.viewers, minutes=options.minutes, seed=options.seed)
        rates = took.xp / options.viewers / hours, took.gold / options.viewers / hours, took.won / hours
        honest = honest or rates
        gains = [
            f"{rate:,.0f} ({rate / usual:.2f}x)" if usual else f"{rate:,.0f}"
            for rate, usual in zip(rates, honest, strict=True)
        ]
        print(
            f"| {name} | {' | '.join(gains)} | {took.best_wave} | {took.held} of {took.waves} |", flush=True
        )
        caught |= passes and took.held > 0
    return caught


if __name__ == "__main__":
    sys.exit(main())

"""From a chat frame leaving Twitch to the overlay hearing that the master accepted the cast, in a huge fight.

One message in eight is timed. Those come from rangers who cannot die and whose first skill is a shield,
which needs no target and is ready again long before their next turn. Everyone else plays as usual.
"""

import asyncio
from collections import defaultdict
from itertools import cycle
from random import Random

import numpy as np

from app.rules.readiness import TICK_MS
from tests.tools.benchmarks.live import UNTIL_TOLD_SECONDS, Live
from tests.tools.benchmarks.probe import SKILL
from tests.tools.benchmarks.rows import Row

HEROES, TIMED_HEROES, A_SECOND, SECONDS, TIMED_EVERY = 1000, 200, 200, 25, 8
MARCH_SECONDS, MOST_TICKS = 7, 3
OTHER_CLASSES = ("warrior", "rogue", "mage", "priest")
OTHER_LINES = (
    "!skill 1",
    "!skill 2",
    "!skill 1",
    "!attack",
    "!attack 3",
    "!goto front",
    "!use 1",
    "nice one",
)
CONTENT = f"""
[waves]
count_exponent = 1
deploy_ms = 1000
[monsters.rat]
hp = 2000
[monsters.goblin]
hp = 2000
[classes.ranger]
hp = 1000000
skills = ["{SKILL}", "snare_shot", "volley", "fire_arrow"]
[skills.{SKILL}]
level = 1
cooldown_ms = 4000
"""


async def _fight():
    users, dice = [str(number + 1) for number in range(HEROES)], Random(1)
    timed, others = users[:TIMED_HEROES], users[TIMED_HEROES:]
    async with Live.open(break_seconds=UNTIL_TOLD_SECONDS, content=CONTENT) as live:
        joins = [(user, text) for user in timed for text in ("!join ranger", "!auto 1 off")]
        joins += [(user, f"!join {name}") for user, name in zip(others, cycle(OTHER_CLASSES))]
        await live.say(joins, a_second=500)
        await live.begin_wave(HEROES)
        await asyncio.sleep(MARCH_SECONDS)
        turns = cycle(timed)
        lines = [
            (dice.choice(others), dice.choice(OTHER_LINES))
            if place % TIMED_EVERY
            else (next(turns), "!skill 1")
            for place in range(A_SECOND * SECONDS)
        ]
        sent = await live.say(lines, a_second=A_SECOND)
        await asyncio.sleep(1)
        assert "Wave 1 won" not in live.game.output and "Wave 1 lost" not in live.game.output
        asked = [(user, at) for (user, _), at in zip(lines, sent, strict=True)][::TIMED_EVERY]
        return asked, await live.notes()


def measure() -> list[Row]:
    asked, notes = asyncio.run(_fight())
    casts = defaultdict(list)
    for user, at in notes["casts"]:
        casts[user].append(at)
    # A command that was never cast counts as taking for ever.
    waits_ms = [1000 * next((cast - at for cast in casts[user] if cast > at), np.inf) for user, at in asked]
    median, p99, worst = np.percentile(waits_ms, [50, 99, 100], method="higher")
    return [
        Row(
            f"Chat frame to accepted cast, {HEROES:,} heroes and {A_SECOND} messages a second",
            f"p99 {p99:.0f} ms (median {median:.0f}, worst {worst:.0f}, of {len(asked)})",
            f"a tick is {TICK_MS} ms",
            f"p99 within {MOST_TICKS} ticks",
            p99 <= MOST_TICKS * TICK_MS,
        )
    ]

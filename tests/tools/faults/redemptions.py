"""Kill the game while viewers redeem, and check that each redemption ends as one effect or one refund."""

import asyncio
import contextlib
import os
import signal
from collections import Counter
from random import Random

from sqlalchemy import select

from app.rules.wave_log import Sweep, read_log
from app.store.database import Database, store_url
from app.store.tables import outbox
from tests.support.pc import Pc
from tests.support.twitch_points import SCOPE

# Each reward's effect leaves a mark of its own size in the log, and is redeemed once.
_CONTENT = """[effects.e{number}]
name = "E{number}"
does = "Marks the log"
deed = "marks the log"
kind = "friendly"
in_breaks = true
display = {{ visual = "buff", motion = "rise" }}
sweeps = [{{ who = "heroes", do = "shield", share = 0.{number:03} }}]
"""
_KILLS_A_ROUND = 6  # A break takes only 20 effects.
_SETTINGS = "[waves]\nbreak_seconds = 3600\n[effects]\nfriendly_per_wave = 20\ngap_seconds = 0.3\n"


async def run(folder, kills, seed):
    """Returns how many ended each way. Raises AssertionError."""
    ends = Counter()
    for first in range(0, kills, _KILLS_A_ROUND):
        (own := folder / str(first)).mkdir()
        ends += await _round(own, min(_KILLS_A_ROUND, kills - first), seed + first)
    return ends


async def _round(folder, kills, seed):
    dice, numbers = Random(seed), range(1, 3 * kills + 2)
    async with Pc.open(folder) as pc:
        pc.write("data/content/marks.toml", "".join(_CONTENT.format(number=it) for it in numbers))
        pc.write(
            "config.toml",
            _SETTINGS + "".join(f'[[triggers]]\non = "reward"\neffect = "e{it}"\n' for it in numbers),
        )
        pc.log_in(SCOPE)
        points, left, redeemed = pc.twitch.points, list(numbers), {}

        async def redeem():
            if left:
                number = left.pop()
                redeemed[number] = await points.redeem(f"E{number}", name=f"v{number}")
                if dice.random() < 0.3:
                    await points.tell(redeemed[number])

        done = 0
        while True:
            async with pc.playing() as game:
                await game.until(lambda: len(points.rewards) == len(numbers))
                while done < kills:
                    await pc.join()
                    await game.until(pc.twitch.eventsub.readers)
                    for _ in range(2):
                        await redeem()
                        await asyncio.sleep(dice.uniform(0, 0.4))
                    done, is_total = done + 1, dice.random() < 0.4
                    game.signal_all(signal.SIGKILL) if is_total else os.kill(game.service(), signal.SIGKILL)
                    await game.until(lambda: not pc.twitch.eventsub.readers())
                    await redeem()
                    if is_total:
                        break
                    await game.until(pc.twitch.eventsub.readers)
                else:
                    await pc.join()
                    await redeem()
                    await game.until(lambda: _settled(points, redeemed))
                    await pc.quit()
                    break
        marks = _marks(pc.data_dir)
        for number, redemption in redeemed.items():
            assert (points.status(redemption), marks[number]) in (("FULFILLED", 1), ("CANCELED", 0)), (
                seed,
                number,
                marks,
            )
        return Counter(map(points.status, redeemed.values()))


def _settled(points, redeemed):
    return all(points.status(it) != "UNFULFILLED" for it in redeemed.values())


def _marks(data_dir):
    with contextlib.closing(Database(store_url("", data_dir))) as database:
        logs = database.run_now(lambda connection: list(connection.scalars(select(outbox.c.log))))
    entries = (entry for log in logs for _, entries in read_log(log)[1] for entry in entries)
    return Counter(round(entry.share * 1000) for entry in entries if isinstance(entry, Sweep))

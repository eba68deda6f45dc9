"""What a flood of effects, or another difficulty, does to five lurkers' wins and pay."""

import argparse
import asyncio
import json
from collections import Counter

from app.config import Settings
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.runtime.wiring import catalog_for

HEROES = 5
# The difficulty, and the kind of effect that is set off whenever one can be.
CASES = {
    "plain": ("normal", None),
    "friendly": ("normal", "friendly"),
    "hostile": ("normal", "hostile"),
    "gentle": ("gentle", None),
    "hard": ("hard", None),
}


async def play(difficulty, kind, hours, seed):
    settings, totals = Settings(waves={"difficulty": difficulty}), Counter()
    catalog = catalog_for(settings)
    dearest_first = sorted(catalog.content.effects.items(), key=lambda entry: -entry[1].points)

    def count(event):
        totals.update({key: event.get(key, 0) for key in ("xp", "gold")})
        totals.update([event["type"]] + [f"{event['type']} won"] * event.get("won", False))

    async with Rig.open(catalog, settings, seed=seed) as rig:
        rig.host.events.listen(count, ["reward", "wave_end", "siege_end", "effect"])
        for number in range(HEROES):
            rig.chat.hear(Viewer(str(number), f"v{number}"), "!join")
        while rig.now_ms < hours * 3_600_000:
            battle = rig.host.battle
            # Once the whole wave is on the field, when they tell most.
            if kind and rig.now_ms % 1000 == 0 and battle.spawner and not battle.spawner.undeployed:
                for name in (name for name, effect in dearest_first if effect.kind == kind):
                    if not battle.effects.obstacle(name):
                        rig.host.set_off(name, None)
            await rig.tick()
    return totals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--hours", type=float, default=2)
    parser.add_argument("--seeds", type=int, default=2)
    asked = parser.parse_args()
    for name in asked.cases:
        totals = sum(
            (asyncio.run(play(*CASES[name], asked.hours, seed)) for seed in range(asked.seeds)), Counter()
        )
        hours = asked.hours * asked.seeds
        figures = {f"{key} an hour": round(totals[key] / hours / HEROES) for key in ("xp", "gold")}
        figures["effects an hour"] = round(totals["effect"] / hours)
        figures |= {
            f"{it}s won": f"{totals[f'{it}_end won']} of {totals[f'{it}_end']}" for it in ("wave", "siege")
        }
        print(json.dumps({"case": name, **figures}), flush=True)


if __name__ == "__main__":
    main()

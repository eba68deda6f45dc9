"""Viewers who keep every part of the books moving, and the content that lets them."""

import asyncio

from app.content.loader import load_catalog
from tests.support.quick_content import write_quick_content

LINES = {
    "!join": 8,
    "!use 1": 4,
    "!use 2": 4,
    "!use 3": 2,
    "!buy potion": 3,
    "!buy tonic": 3,
    "!buy ward": 2,
    "!gather wood": 1,
    "!vote tower": 1,  # A change of vote gets a break sealed.
    "!vote forge": 1,
    "!leave": 1,
    "!forge weapon": 2,
    "!donate 2": 2,
    "!donate stone": 1,
    "!spec monk": 1,
}

FORGE_MATERIAL = "wood"  # one for each step
_STEP = f'{{ gold = 1, material = "{FORGE_MATERIAL}", count = 1 }}, '
# Within a few waves, each kind of drop, unlock and quest has been paid.
_SOON = f"""
[drops]
chance = 0.3
most_dry = 2
[specs.monk]
level = 2
[forge]
steps = [{_STEP * 100}]
[rooms.monument]
gold = 10
[monsters.ogre]
first_wave = 2
"""


def write_content(folder):
    """Quick waves and cheap items. A belt never fills, since a full one turns drops away unrecorded."""
    content = load_catalog().content
    tables = [f"[items.{name}]\nprice = 1\ncooldown_ms = 500\n" for name in content.items]
    tables += [
        "[rewards]\nmost_items = 100000\n",
        "[waves]\npoints_per_defender = 0.3\npoints_growth = 0\nboss_every = 2\n",
        _SOON,
    ]
    tables += [f"[quests.{name}]\ncount = {1 + place % 3}\n" for place, name in enumerate(content.quests)]
    # Heroes strike from where they stand, since most of a quick wave would be the walk.
    tables += [f"[classes.{name}]\nscan_range = 100\n" for name in content.classes]
    weapons = {weapon for spec in content.heroes.values() for weapon in spec.weapons}
    tables += [f"[weapons.{name}]\nrange = 100\n" for name in sorted(weapons)]
    (write_quick_content(folder) / "viewers.toml").write_text("\n".join(tables), encoding="utf-8")
    return folder


async def keep_chatting(twitch, dice, user_ids, channels):
    """Runs until cancelled. Each line goes to any of the channels."""
    while True:
        user_id, (text,) = dice.choice(user_ids), dice.choices(list(LINES), list(LINES.values()))
        await twitch.say(user_id, f"Viewer{user_id}", text, channel=dice.choice(channels))
        await asyncio.sleep(0.03)

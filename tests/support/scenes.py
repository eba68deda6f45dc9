"""Made-up frames, for drawing without a simulation."""

from dataclasses import dataclass, field, replace

import numpy as np

from app.rules.plots import Footprint
from overlay.art import EFFECTS
from overlay.frame import (
    Amount,
    Bubble,
    Burst,
    Danger,
    Frame,
    Headline,
    Look,
    Mark,
    Nameplate,
    Offer,
    Pose,
    Scene,
    Shot,
    Status,
    TownStatus,
)

NOW_MS = 60_000
CLASSES = ("warrior", "mage", "ranger", "priest", "rogue")
MONSTERS = ("goblin", "wolf", "orc", "bat", "archer", "shaman", "rat", "spider", "ram", "wyvern", "catapult")
NAMES = ("ada", "PixelPaladin", "mossy_jo", "Кира", "xX_Grimble_Xx", "teacup99", "Noor", "bramblewick")
COLOURS = ("#ff0000", "#0000ff", "#00ff7f", "#ff69b4", "#daa520", "#1e90ff", "#8a2be2", "#000000", "#ff00ff")
TOWN = (
    ("keep", (2, 12, 10, 20)),
    ("tower", (20, 6, 24, 10)),
    ("tower", (20, 22, 24, 26)),
    ("gate", (24, 12, 26, 20)),
    *(("wall", (24, top, 26, top + 6)) for top in (0, 6, 20, 26)),
)
ECONOMY = TownStatus(
    stock={"wood": 35, "stone": 120, "iron": 4},
    offers=(
        Offer("tower", "Tower", {"wood": 40, "stone": 60}, 1, "tower", (2, 2)),
        Offer("blades", "Whetted blades", {"iron": 30}, 3),
    ),
    next_up="blades",
    footprints=(Footprint(1, 6, 4, 4),),
    materials=("wood", "stone", "iron"),
    classes=CLASSES,
)
LONG_LINE = (
    "@PixelPaladin level 12 mage, 4,310 XP (690 to the next level), 1,204 gold. Skills: 1 Fireball, "
    "2 Frost Nova, 3 Arcane Barrage, 4 Meteor. Belt: 1 healing potion x3, 2 haste potion x1. Waves won: 148."
)


@dataclass
class Unit:
    look: Look
    at: tuple
    previous: tuple | None = None
    extent: tuple = (0, 0)
    facing: int = 1
    health: float = 1.0
    pose: int = Pose.IDLE
    pose_since_ms: int = NOW_MS - 100
    marks: int = 0
    number: int = 0
    commanded_ms: int = 0
    plate: Nameplate | None = None
    max_hp: int = 60
    carrying: int = -1
    built: float = 1.0
    rally: tuple | None = None


def hero(name="ada", at=(40, 16), *, sprite="mage", colour="#1e90ff", login=None, tiers=(0, 0), **state):
    plate = Nameplate(name, name, login or name.lower(), colour, 1, *tiers)
    return Unit(Look(sprite, sprite, "hero"), at, plate=plate, **state)


def militia(at=(40, 16), **state):
    return Unit(Look("Militia", "militia", "militia"), at, **state)


def monster(sprite="goblin", at=(50, 16), *, role="monster", tint="", summary="", **state):
    flying = sprite in ("bat", "wyvern", "dragon")
    return Unit(Look(sprite.title(), sprite, role, flying, tint, summary=summary), at, facing=-1, **state)


def building(sprite, footprint, **state):
    left, top, right, bottom = footprint
    middle, extent = ((left + right) / 2, (top + bottom) / 2), ((right - left) / 2, (bottom - top) / 2)
    return Unit(
        Look(sprite, sprite, "building", rallies=sprite == "barracks"), middle, extent=extent, **state
    )


def scene(
    units=(),
    cues=(),
    *,
    dangers=(),
    blend=1.0,
    notice="",
    time_ms=NOW_MS,
    phase="wave",
    first_id=1,
    town=ECONOMY,
    **status,
):
    """The units' ids count up from `first_id`."""
    looks = list(dict.fromkeys(unit.look for unit in units))
    plates = {unit_id: unit.plate for unit_id, unit in enumerate(units, first_id) if unit.plate}

    def column(name, kind=np.int64):
        return np.array([getattr(unit, name) for unit in units], kind)

    frame = Frame(
        time_ms=time_ms,
        status=Status(
            phase, 5, NOW_MS + 12_000, sum(unit.number > 0 for unit in units), 0.82, len(plates), **status
        ),
        looks=looks,
        ids=np.arange(len(units)) + first_id,
        look=np.array([looks.index(unit.look) for unit in units], np.int64),
        position=column("at", float).reshape(-1, 2),
        previous=np.array([unit.previous or unit.at for unit in units], float).reshape(-1, 2),
        extent=column("extent", float).reshape(-1, 2),
        health=column("health", float),
        plates=plates,
        dangers=dangers,
        built=column("built", float),
        rallies={unit_id: unit.rally for unit_id, unit in enumerate(units, first_id) if unit.rally},
        town=town,
        **{
            name: column(name)
            for name in (
                "facing",
                "pose",
                "pose_since_ms",
                "marks",
                "number",
                "commanded_ms",
                "max_hp",
                "carrying",
            )
        },
    )
    return Scene(frame, blend, cues, notice)


def battle(heroes, monsters, *, boss="ogre"):
    """A fight before the gate, with some of everything that can be drawn."""
    chance = np.random.default_rng(heroes)

    def spots(count, direction):
        gap = 0.8 if heroes > 200 else 2.4
        reach = max(7, np.sqrt(count) * gap * 1.3)
        spread = min(15.5, reach)
        return zip(
            48 + direction * chance.uniform(1, min(reach, 21.5), count),
            16 + chance.permutation(np.linspace(-spread, spread, count)),
            strict=True,
        )

    def state():
        return {
            "health": min(1.0, chance.uniform(0.1, 2.5)),
            "pose": chance.choice(list(Pose), p=[0.3, 0.3, 0.13, 0.13, 0.08, 0.03, 0.03]),
            "marks": chance.choice(list(Mark)) if chance.random() < 0.2 else 0,
        }

    units = [
        hero(
            NAMES[n % len(NAMES)] + (str(n) if n >= len(NAMES) else ""),
            at,
            sprite=CLASSES[n % len(CLASSES)],
            colour=COLOURS[n % len(COLOURS)],
            commanded_ms=int(chance.integers(NOW_MS)),
            **state(),
        )
        for n, at in enumerate(spots(heroes, -1))
    ]
    units += [
        monster(MONSTERS[n % len(MONSTERS)], at, number=n + 2, **state())
        for n, at in enumerate(spots(monsters, 1))
    ]
    cues = [
        Headline(NOW_MS, "mossy_jo reached level 4", "good"),
        Headline(NOW_MS, LONG_LINE, "plain"),
        Bubble(NOW_MS, 1, "Fireball", "good"),
    ]
    for n in range(max(3, heroes // 4)):
        index = int(chance.integers(len(units)))
        source, at, when = units[n % heroes].at, units[index].at, NOW_MS - int(chance.integers(400))
        effect = sorted(EFFECTS)[n % len(EFFECTS)]
        cues += [
            Amount(
                when,
                index + 1,
                at,
                source,
                int(chance.integers(4, 90)),
                ("hit", "crit", "heal", "hit")[n % 4],
            ),
            Shot(when, effect, source, units[-1 - n % monsters].at, 500),
            Burst(when, effect, source, at, 4.0 * (n % 5 == 2)),
        ]
    units.append(monster(boss, (64, 14), role="boss", number=1, health=0.6))
    for (sprite, footprint), health in zip(TOWN, (0.82, 1, 0.3, 0.5, 1, 1, 1, 0), strict=True):
        units.append(building(sprite, footprint, health=health, pose=Pose.IDLE if health else Pose.DEAD))
    return scene(units, cues, dangers=[Danger("Smash", (37, 20), 6, NOW_MS - 6000, NOW_MS + 9000)])


def field_view(broadcast, frame):
    return broadcast.field(frame, np.zeros(len(frame.ids), np.int64))


@dataclass
class Still:
    """A feed that shows one scene for a number of frames, and its cues once."""

    shown: Scene
    frames: int = 3
    served: int = field(default=0, init=False)

    def scene(self):
        self.served += 1
        cues = self.shown.cues if self.served == 1 else ()
        return replace(self.shown, cues=cues)

    def clock(self):
        """On the real one, the load decides how many pictures are composed, and so how many names show."""
        return self.served * 0.1

    def send(self, intent):
        raise AssertionError(f"Nobody touched the window, yet it sent {intent}")

    def finished(self):
        return self.served >= self.frames

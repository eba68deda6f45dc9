"""Seeded crowds with some of everything, for holding the view's kernels to their references."""

import random

import numpy as np

from overlay.frame import Pose
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.stage import set_stage
from overlay.view.input.camera import Camera
from tests.support.scenes import CLASSES, COLOURS, MONSTERS, NOW_MS, TOWN, building, hero, monster, scene


def random_frame(seed, count=60):
    chance = random.Random(seed)

    def state():
        x, y = chance.uniform(-2, 98), chance.uniform(0, 32)
        return {
            "at": (x, y),
            "previous": (x + chance.uniform(-0.4, 0.4), y + chance.uniform(-0.4, 0.4)),
            "health": min(1, chance.uniform(0, 1.5)),
            "pose": chance.choice(list(Pose)),
            # Not near 350 ms, when a fallen hero becomes a grave.
            "pose_since_ms": NOW_MS - chance.choice([0, 50, 100, 200, 500, 650, 9000]),
            "marks": chance.getrandbits(10) & chance.getrandbits(10),
        }

    units = [building(sprite, footprint) for sprite, footprint in chance.sample(TOWN, seed % 4)]
    units += [building("forest", (70, 4, 76, 10))] if units else []
    for number in range(1, count + 1):
        if number % 2:
            looks = {"sprite": chance.choice(CLASSES), "colour": chance.choice(COLOURS)}
            gear = {"tiers": (chance.randrange(6), chance.randrange(6)), "carrying": chance.randrange(-1, 5)}
            units.append(hero(f"fan{number}", commanded_ms=chance.randrange(9), **looks, **gear, **state()))
        elif chance.random() < 0.1:
            units.append(monster(chance.choice(["ogre", "dragon"]), role="boss", number=number, **state()))
        else:
            tint = chance.choice(["", "", "#33ff99"])
            units.append(monster(chance.choice(MONSTERS), number=number, tint=tint, **state()))
        units[-1].facing = chance.choice([-1, 1])
    chance.shuffle(units)
    return scene(units, phase=chance.choice(["wave", "break"]), first_id=chance.randrange(1, 10**6)).frame


def random_setting(seed, frame):
    """The arguments of `set_stage`, after the frame."""
    chance, camera = random.Random(seed), Camera()
    whole = Projection.fit(("arena", "strip")[seed % 2], 1280, 720)
    camera.turn(seed % 3, (500, 400), whole)
    nudging = np.random.default_rng(seed).normal(size=(len(frame.ids), 2))
    return {
        "blend": chance.random(),
        "projection": camera.over(whole),
        "size": (1, 3, 2, 1, 1.5)[seed % 5],
        "spotlit_ids": chance.sample(list(frame.plates), min(2, len(frame.plates))),
        "nudging": chance.choice([None, nudging]),
        "is_running": chance.random() < 0.8,
    }


def random_stage(seed, count=60):
    frame = random_frame(seed, count)
    return set_stage(frame, **random_setting(seed, frame))

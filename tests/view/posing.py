"""Draws made-up crowds as the shader poses them and as numpy does: python -m tests.view.posing

It prints JSON. It has a process of its own, since OpenGL holds on to its first display.
"""

import json
from dataclasses import replace

import numpy as np

from app.compat.retired.body_painters import bodies
from overlay.frame import Pose
from overlay.view.composer import Picture
from overlay.view.drawing.looks import Outfits
from overlay.view.drawing.quads import DRIFT, NO_QUADS, joined
from overlay.view.field.figures import figures
from tests.support.scenes import hero, scene
from tests.tools.studio import open_renderer
from tests.view.crowds import random_stage
from tests.view.viewer import View

SIZE = (1280, 720)


def by_numpy(stage, outfits, flashing):
    parts, depth = bodies(stage, outfits, flashing)
    return Picture(stage.projection, joined(parts)[depth.astype(np.int16).argsort(kind="stable")], [])


def by_the_shader(stage, outfits, flashing, age_s):
    quads, rigs, cut = figures(stage, outfits, flashing, NO_QUADS, np.zeros(0))
    quads[:, DRIFT] = 0
    return Picture(stage.projection, quads, [], age_s, ((0, rigs[:cut]), (cut, rigs[cut:])), is_running=True)


def main():
    _, renderer = open_renderer()

    def pixels(picture):
        return np.asarray(renderer.photograph(picture, SIZE), np.int16)

    wrong = []
    for seed in range(8):
        stage, age_ms = random_stage(seed), 0 if seed < 5 else 60
        outfits, flashing = Outfits().of(stage.frame), np.arange(len(stage.x)) % 5 == 0
        wanted = pixels(by_numpy(replace(stage, now_ms=stage.now_ms + age_ms), outfits, flashing))
        drawn = pixels(by_the_shader(stage, outfits, flashing, age_ms / 1000))
        wrong.append((np.abs(wanted - drawn).max(axis=2) > 8).sum() / np.count_nonzero(wanted[..., 3]))
    poses = {pixels(View().show(scene([hero(pose=pose)])).picture).tobytes() for pose in Pose}
    print(json.dumps({"shares wrong": wrong, "poses told apart": len(poses)}))


if __name__ == "__main__":
    main()

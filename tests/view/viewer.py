"""Looks at composed frames, with no window."""

from dataclasses import replace

import numpy as np

from app.config import ChatSettings, KeySettings
from overlay.art import lettering
from overlay.art.atlas import bake
from overlay.art.palette import COMPLEXIONS
from overlay.view.composer import Composer
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import ACROSS, CORNER, DOWN, SOURCE
from overlay.view.input.commander import Commander
from tests.support.scenes import CLASSES


class View:
    """Composes scenes, and finds sprites and text among the quads."""

    def __init__(self, layout="arena", prefix="!", chat=None, **keys):
        self.projection = Projection.fit(layout, 1280, 720)
        self.sent = []
        self.commander = Commander(KeySettings(**keys), self.sent.append)
        self._composer = Composer(chat or ChatSettings(prefix=prefix), self.commander)
        self.rendered = {}

    def show(self, shown, clock_s=0.0, frames=1):
        for _ in range(frames):
            self.picture = self._composer.compose(shown, self.projection, clock_s)
            self.rendered.update({(x, y): pixels[:, :-2].tobytes() for x, y, pixels in self.picture.patches})
            shown = replace(shown, cues=())
        return self

    def rows(self, sprite):
        """Any of a hero's complexions counts as its class."""
        names = [sprite, *(f"{sprite}.{n}" for n in range(len(COMPLEXIONS)) if sprite in CLASSES)]
        cells = np.array([bake().cells[name][:4] for name in names])
        return np.flatnonzero((self.picture.quads[:, None, SOURCE] == cells).all(axis=2).any(axis=1))

    def sprites(self, sprite):
        return self.picture.quads[self.rows(sprite)]

    def text(self, text):
        wanted = lettering.write(text).tobytes()
        spots = [complex(*spot) for spot, pixels in self.rendered.items() if pixels == wanted]
        return self.picture.quads[np.isin(self.picture.quads[:, SOURCE][:, :2] @ (1, 1j), spots)]

    def says(self, text):
        return len(self.text(text)) > 0

    def digits(self):
        found = [(quad[0], digit) for digit in "0123456789+" for quad in self.sprites(f"digit.{digit}")]
        return "".join(digit for _, digit in sorted(found))


def middles(quads):
    return quads[:, CORNER] + (quads[:, ACROSS] + quads[:, DOWN]) / 2

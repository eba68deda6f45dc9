"""How much the overlay covers, and whether viewers can find their heroes: python -m tests.tools.legibility

A seeded game with simulated viewers is played on a fake clock, and drawn by the window's own renderer.
"""

import argparse
import asyncio
import json
from collections import deque
from dataclasses import replace

import numpy as np

from app.picture import LAYOUTS
from overlay.art.atlas import GUTTER
from overlay.view.drawing import colours, inking
from overlay.view.drawing.labels import shown_name
from overlay.view.drawing.quads import COLOUR, CORNER, OPACITY, SOURCE, WASH
from overlay.view.field.poses import BODY, STILL
from tests.support.display import any_display
from tests.tools.studio import FRAME_MS, Monitor, Studio, open_renderer, renderer_on

FULL_HD, HD = (1920, 1080), (1280, 720)
FIRST_WAVE = 4  # the next has a boss
_SILHOUETTE = (99, 99, 99, 1)


def covered(monitor):
    """The share of the frame that is not wholly clear, and the share of its height that this reaches."""
    drawn = np.asarray(monitor.photograph().getchannel("A")) > 0
    rows = drawn.any(axis=1)
    return drawn.mean(), 1 - rows.argmax() / len(rows) if rows.any() else 0


class NameSpotter:
    """Finds names among a picture's quads, by the pixels that were rendered for them."""

    def __init__(self):
        self._pixels_at, self._wanted, self._lately = {}, {}, deque(maxlen=1000 // FRAME_MS)

    def named(self, monitor):
        """The ids of the heroes whose name has been on a plate over or under them for a whole second."""
        picture, stage = monitor.picture, monitor.stage
        self._pixels_at |= {(x, y): pixels[:, :-GUTTER].tobytes() for x, y, pixels in picture.patches}
        on_a_plate = picture.quads[1:][np.isclose(picture.quads[:-1, COLOUR], colours.PANEL).all(axis=1)]
        written = {self._pixels_at.get(tuple(quad[SOURCE][:2])): quad for quad in on_a_plate.tolist()}
        found = set()
        for row in np.flatnonzero(stage.hero):
            unit = int(stage.frame.ids[row])
            name = shown_name(stage.frame.plates[unit])
            if name not in self._wanted:
                self._wanted[name] = inking.written(name)[:, :-GUTTER].tobytes()
            quad = written.get(self._wanted[name])
            if quad and quad[0] - 4 <= stage.x[row] <= quad[0] + quad[2] + 4:
                found.add(unit)
        self._lately.append(found)
        return found.intersection(*self._lately)


def visible_shares(monitor, renderer):
    """For each living hero, the share of its pixels that no sprite, name or panel hides."""
    picture, stage = monitor.picture, monitor.stage
    rows = np.flatnonzero(stage.hero & stage.alive)
    feet = np.column_stack([stage.x[rows], stage.y[rows]])
    owner = np.zeros(len(picture.quads), int)  # counting heroes from 1
    for first, rigs in picture.rigs:
        hero = 0
        for at, (part, x, y) in enumerate(rigs[["part", "x", "y"]].tolist(), first):
            # A unit's quads come together, its body first.
            if part in (BODY, STILL):
                gaps = np.abs(feet - (x, y)).max(axis=1, initial=0)
                hero = gaps.argmin() + 1 if part == BODY and gaps.min(initial=1) < 0.01 else 0
            owner[at] = hero
    quads = picture.quads.copy()
    is_solid = quads[:, OPACITY] >= 0.5
    quads[:, WASH], quads[:, COLOUR] = _SILHOUETTE, 0
    # Green marks a pixel as wholly a hero's, and red says whose.
    quads[:, COLOUR.start], quads[:, COLOUR.start + 1], quads[:, OPACITY] = owner / 255, owner > 0, is_solid

    def pixels_each(quads, rigs, projection):
        shown = replace(picture, quads=quads, rigs=rigs, projection=projection, patches=[], age_s=0)
        pixels = np.asarray(renderer.photograph(shown, HD))
        whole = pixels[..., 0][(pixels[..., 1] == 255) & (pixels[..., 3] == 255)]
        return np.bincount(whole, minlength=len(rows) + 1)[1 : len(rows) + 1]

    seen = pixels_each(quads, picture.rigs, picture.projection)
    # Then each alone, in a cell of its own.
    cells = np.column_stack(divmod(np.arange(len(rows)), 7)) * 100 + 80
    shift = np.vstack([(0, 0), cells - feet])[owner]
    alone, moved = quads.copy(), [(first, rigs.copy()) for first, rigs in picture.rigs]
    alone[:, CORNER] += shift
    alone[owner == 0, OPACITY] = 0
    for first, rigs in moved:
        owned = np.flatnonzero(owner[first : first + len(rigs)])
        rigs["x"][owned] += shift[first + owned, 0]
        rigs["y"][owned] += shift[first + owned, 1]
    return seen / pixels_each(alone, tuple(moved), replace(picture.projection, top=0))


async def coverage(screen, layout, heroes, waves, every):
    """At 1920 by 1080: all through the waves, or for ten seconds if nobody has joined."""
    monitor, samples = Monitor(layout, FULL_HD, renderer_on(screen)), []
    async with Studio.open(heroes, FIRST_WAVE) as studio:
        shown = 0
        while studio.wave < FIRST_WAVE + waves if heroes else shown < 100:
            monitor.show(await studio.scene())
            shown += 1
            if shown % every == 0 and (studio.phase == "wave" or not heroes):
                samples.append(covered(monitor))
    shares, reaches = np.transpose(samples)
    return {"mean": shares.mean(), "most": shares.max(), "reach": reaches.max()}


async def names(screen, layout, heroes, waves, every):
    """Through each break and the wave that follows it."""
    renderer = renderer_on(screen)
    monitor, spotter = Monitor(layout, HD, renderer), NameSpotter()
    breaks, at_once, half_visible, longest_ms, named_ms, shown = {}, [], [], 0, {}, 0
    async with Studio.open(heroes, FIRST_WAVE) as studio:
        while studio.wave < FIRST_WAVE + waves:
            scene = await studio.scene()
            monitor.show(scene)
            if monitor.stage is None:
                continue
            named, now_ms, shown = spotter.named(monitor), scene.frame.time_ms, shown + 1
            if studio.phase == "break":
                breaks.setdefault(studio.wave, set()).update(named)
                at_once.append(len(named))
                named_ms = dict.fromkeys(scene.frame.plates, now_ms)
            elif studio.phase == "wave":
                longest_ms = max(longest_ms, now_ms - min(named_ms.values()))
                named_ms |= dict.fromkeys(named, now_ms)
                if shown % every == 0 and len(shares := visible_shares(monitor, renderer)):
                    half_visible.append(np.mean(shares >= 0.5))
    return {
        "named in a break": min(len(breaks[wave]) for wave in range(FIRST_WAVE, FIRST_WAVE + waves)),
        "named at once in a break": np.median(at_once),
        "longest unnamed in a wave, s": longest_ms / 1000,
        "half visible, mean": np.mean(half_visible),
        "half visible, least": np.min(half_visible),
    }


async def measure(screen, layout, waves, every):
    return {
        "nobody": await coverage(screen, layout, 0, waves, 50),
        "12 heroes": await coverage(screen, layout, 12, waves, every),
        "40 heroes": await names(screen, layout, 40, waves, every),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layouts", nargs="*", default=LAYOUTS)
    parser.add_argument("--waves", type=int, default=3)
    parser.add_argument("--every", type=int, default=10, help="tenths of a second between photographs")
    asked = parser.parse_args()
    with any_display():
        screen, _ = open_renderer()
        found = {it: asyncio.run(measure(screen, it, asked.waves, asked.every)) for it in asked.layouts}
        screen.close()
    print(json.dumps(json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 4)), indent=2))


if __name__ == "__main__":
    main()

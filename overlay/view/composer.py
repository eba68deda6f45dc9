"""Turns a `Scene` into the quads of one frame, back to front. It needs no window."""

from dataclasses import dataclass

import numpy as np

from app.rules.field import ROWS
from overlay.frame import Amount, Bubble, Burst, Headline, Scene, Shot
from overlay.view import buildings, dangers, ground, hud, walkers
from overlay.view.amounts import Amounts
from overlay.view.effects import Effects
from overlay.view.labels import Labels, Patch
from overlay.view.looks import ClothColours
from overlay.view.news import News
from overlay.view.projection import Projection
from overlay.view.quads import Quads, joined
from overlay.view.room import Room
from overlay.view.stage import CrowdSize, Stage, set_stage
from overlay.view.tags import Tags, health_bars


@dataclass(frozen=True, slots=True)
class Picture:
    projection: Projection
    quads: Quads
    patches: list[Patch]  # new text, to copy into the atlas first


class Composer:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._labels = Labels()
        self._crowd = CrowdSize()
        self._cloth = ClothColours()
        self._amounts = Amounts()
        self._effects = Effects()
        self._tags = Tags(self._labels)
        self._news = News(self._labels)
        self._clock_s = 0.0

    def compose(self, scene: Scene, projection: Projection, clock_s: float) -> Picture:
        """`clock_s` is the time since the window opened."""
        frame, labels, room = scene.frame, self._labels, Room(projection)
        elapsed_s, self._clock_s = clock_s - self._clock_s, clock_s
        self._news.hear([cue for cue in scene.cues if isinstance(cue, Headline)], frame, clock_s)
        feed = self._news.feed(projection, room)
        banner = self._news.banner(projection, room, scene.notice, clock_s)
        parts = [ground.backdrop(projection), ground.cell_names(projection, labels, range(ROWS), 0.55)]
        if frame is not None:
            stage = set_stage(
                frame, scene.blend, projection, self._crowd.follow(frame, projection.layout, elapsed_s)
            )
            self._hear(scene, stage)
            parts += self._battle(stage, room)
        resting = frame is None or frame.status.phase == "rest"
        parts += [
            ground.footer(projection, labels),
            hud.hint(projection, labels, self._prefix, clock_s, resting=resting),
            feed,
            banner,
        ]
        return Picture(projection, joined(parts), labels.end_frame())

    def _hear(self, scene: Scene, stage: Stage) -> None:
        cues = scene.cues
        self._amounts.hear([cue for cue in cues if isinstance(cue, Amount)], stage)
        self._tags.hear([cue for cue in cues if isinstance(cue, Bubble)], stage.now_ms)
        shots = [cue for cue in cues if isinstance(cue, Shot)]
        self._effects.hear(shots, [cue for cue in cues if isinstance(cue, Burst)], stage.now_ms)

    def _battle(self, stage: Stage, room: Room) -> list[Quads]:
        labels = self._labels
        # These claim their room before the tags do.
        panels = [
            hud.status(stage, labels, room),
            hud.boss_bar(stage, labels, room),
            dangers.signs(stage, labels, room),
        ]
        town, town_depth, town_bars = buildings.town(stage)
        crowd, crowd_depth = walkers.bodies(stage, self._cloth.of(stage.frame), self._amounts.flashing(stage))
        back_to_front = np.argsort(np.concatenate([town_depth, crowd_depth]), kind="stable")
        # A crowd hides the ground, so the nearest row of names goes over it.
        crowded = range(ROWS - 1, ROWS if stage.size < 2.5 else 0)
        return [
            buildings.foundations(stage),
            dangers.on_the_ground(stage),
            self._effects.on_the_ground(stage),
            walkers.shadows(stage),
            joined([town, crowd])[back_to_front],
            walkers.marks(stage),
            dangers.over_the_crowd(stage),
            *([ground.cell_names(stage.projection, labels, crowded, 1)] if crowded else []),
            self._effects.in_the_air(stage),
            town_bars,
            health_bars(stage),
            self._amounts.draw(stage),
            self._tags.draw(stage, room),
            *panels,
        ]

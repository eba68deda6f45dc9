"""Turns a `Scene` into the quads of one frame, back to front. It needs no window."""

from dataclasses import dataclass

import numpy as np

from app.config import ChatSettings
from app.rules.field import ROWS
from overlay.frame import Amount, Bubble, Burst, Frame, Headline, Moment, Recap, Retraction, Scene, Shot
from overlay.view import buildings, dangers, ground, hints, hud, town, walkers
from overlay.view.amounts import Amounts
from overlay.view.commander import Commander
from overlay.view.effects import MOST_SHOTS, Effects
from overlay.view.elbow_room import ElbowRoom
from overlay.view.furniture import Furniture
from overlay.view.labels import Labels, Patch
from overlay.view.looks import Wardrobe
from overlay.view.moments import Moments
from overlay.view.news import News
from overlay.view.projection import Projection
from overlay.view.quads import NO_QUADS, Quads, joined
from overlay.view.recap import Honours
from overlay.view.room import Room
from overlay.view.stage import CrowdSize, Stage, set_stage
from overlay.view.tags import Tags, health_bars


@dataclass(frozen=True, slots=True)
class Picture:
    projection: Projection
    quads: Quads
    patches: list[Patch]  # new text, to copy into the atlas first


class Composer:
    def __init__(self, chat: ChatSettings, commander: Commander) -> None:
        self._chat, self._commander = chat, commander
        self._labels = Labels()
        self._crowd = CrowdSize()
        self._elbow_room = ElbowRoom()
        self._wardrobe = Wardrobe()
        self._amounts = Amounts()
        self._effects = Effects()
        self._moments = Moments()
        self._honours = Honours()
        self._tags = Tags(self._labels)
        self._news = News(self._labels)
        self._clock_s = 0.0

    def compose(self, scene: Scene, whole: Projection, clock_s: float) -> Picture:
        """`clock_s` is the time since the window opened."""
        projection = self._commander.lens.over(whole)
        frame, labels, room = scene.frame, self._labels, Room(projection)
        elapsed_s, self._clock_s = clock_s - self._clock_s, clock_s
        self._news.hear([cue for cue in scene.cues if isinstance(cue, Headline)], frame, clock_s)
        for retraction in (cue for cue in scene.cues if isinstance(cue, Retraction)):
            self._news.retract(retraction.name)
        if frame and frame.status.hidden:
            return Picture(projection, NO_QUADS, labels.end_frame())
        feed = self._news.feed(projection, room)
        banner = self._news.banner(projection, room, scene.notice, clock_s)
        # In a wave the grid steps back, so that the fighters are what one sees.
        chalk = 0.36 if frame and frame.status.phase == "wave" else 0.6
        parts = [
            projection.magnified(ground.backdrop(whole)),
            ground.cell_names(projection, labels, range(ROWS), chalk),
        ]
        hint, card = hints.hint_for(frame, self._chat, clock_s), NO_QUADS
        if frame is not None:
            stage = self._set_stage(scene, frame, projection, elapsed_s)
            self._commander.see(stage, clock_s)
            furniture = Furniture(self._commander, stage)
            hint, card = furniture.help() or hint, self._card(stage, furniture, room)
            parts += self._battle(stage, furniture, room)
        parts += [ground.footer(whole, labels), hints.draw(whole, labels, hint), feed, banner, card]
        return Picture(projection, joined(parts), labels.end_frame())

    def _set_stage(self, scene: Scene, frame: Frame, projection: Projection, elapsed_s: float) -> Stage:
        cues = scene.cues
        self._moments.hear([cue for cue in cues if isinstance(cue, Moment)], frame.time_ms)
        size = self._crowd.follow(frame, projection.layout, elapsed_s)
        frame = self._elbow_room.spread(frame, projection.whole, size, elapsed_s)
        stage = set_stage(frame, scene.blend, projection, size, self._moments.spotlit)
        self._amounts.hear([cue for cue in cues if isinstance(cue, Amount)], stage)
        self._tags.hear([cue for cue in cues if isinstance(cue, Bubble | Moment)], stage)
        self._honours.hear(cue for cue in cues if isinstance(cue, Recap))
        shots = self._elbow_room.aimed([cue for cue in cues if isinstance(cue, Shot)][-MOST_SHOTS:])
        bursts = self._elbow_room.aimed([cue for cue in cues if isinstance(cue, Burst)])
        self._effects.hear(shots, bursts, stage.now_ms)
        return stage

    def _card(self, stage: Stage, furniture: Furniture, room: Room) -> Quads:
        """There is room for one: the commander's, else the recap, else the vote."""
        card = furniture.card(self._labels, room)
        if not len(card):
            card = self._honours.card(stage, self._labels, room)
        return card if len(card) else town.ballot(stage, self._labels, room, self._chat)

    def _battle(self, stage: Stage, furniture: Furniture, room: Room) -> list[Quads]:
        labels = self._labels
        # These claim their room before the tags do.
        panels = [
            hud.panels(stage, labels, room),
            furniture.minimap(room),
            dangers.signs(stage, labels, room),
        ]
        threads, tags = self._tags.draw(stage, room)
        walls, wall_depth, wall_bars = buildings.town(stage, furniture.marked)
        crowd, crowd_depth = walkers.bodies(
            stage, self._wardrobe.of(stage.frame), self._amounts.flashing(stage)
        )
        beams, celebrations = self._moments.draw(stage)
        depth = np.concatenate([wall_depth, crowd_depth])
        back_to_front = np.argsort(depth, kind="stable")
        figures = joined([walls, crowd])[back_to_front]
        unlit = np.count_nonzero(depth < walkers.SPOTLIT_DEPTH / 2)
        # A crowd hides the ground, so the nearest row of names goes over it.
        crowded, rims = stage.size < 1.5, dangers.rims(stage)
        return [
            buildings.foundations(stage),
            dangers.on_the_ground(stage),
            self._effects.on_the_ground(stage),
            NO_QUADS if stage.size < 2 else rims,
            walkers.shadows(stage),
            furniture.on_the_ground(),
            NO_QUADS if crowded else threads,
            figures[:unlit],
            walkers.marks(stage),
            rims if stage.size < 2 else NO_QUADS,
            *(
                [ground.cell_names(stage.projection, labels, range(ROWS - 1, ROWS), 1), threads]
                if crowded
                else []
            ),
            self._effects.in_the_air(stage),
            celebrations,
            wall_bars,
            self._amounts.draw(stage),
            beams,
            figures[unlit:],
            health_bars(stage, furniture.marked),
            tags,
            furniture.over_the_crowd(),
            *panels,
        ]

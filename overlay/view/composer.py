"""Turns a `Scene` into the quads of one frame, back to front. It needs no window."""

from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from app.config import ChatSettings
from app.rules.field import ROWS
from overlay.frame import Amount, Bubble, Burst, Frame, Headline, Moment, Recap, Retraction, Scene, Shot
from overlay.hud.model import HudModel
from overlay.hud.style import HINT_MS
from overlay.hud.widgets import Hud, Text
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels, Patch
from overlay.view.drawing.looks import Outfits
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, joined
from overlay.view.drawing.stage import CrowdSize, Stage, set_stage
from overlay.view.field import buildings, ground, telegraphs, units
from overlay.view.field.celebrations import Celebrations
from overlay.view.field.combat_text import CombatText
from overlay.view.field.declutter import Declutter
from overlay.view.field.effects import MOST_SHOTS, Effects
from overlay.view.input.commander import Commander
from overlay.view.input.gizmos import Gizmos
from overlay.view.nameplates.tags import Tags, health_bars
from overlay.view.panels import layout
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.feed import NewsFeed
from overlay.view.panels.widgets import Still, stilled

# By the least size of sprite, how often a new picture is composed. The frames between only move its quads
# along, and the smaller a sprite, the fewer of its poses can be told apart.
_PICTURES_PER_S = ((2.5, 30), (2, 15), (0, 10))
_AT_REST_PER_S = 4


@dataclass(frozen=True, slots=True)
class Picture:
    projection: Projection
    quads: Quads
    patches: list[Patch]  # new text, to copy into the atlas first
    age_s: float = 0  # how long its quads have drifted


class Composer:
    def __init__(self, chat: ChatSettings, commander: Commander) -> None:
        """`chat` gives the words to teach, unless the scene brings the channel's own."""
        self._words, self._commander = chat.words, commander
        self._labels = Labels()
        self._cache = PanelCache(self._labels)
        self._crowd = CrowdSize()
        self._declutter = Declutter()
        self._outfits = Outfits()
        self._combat_text = CombatText()
        self._effects = Effects()
        self._celebrations = Celebrations()
        self._hud_model = HudModel()
        self._tags = Tags(self._labels)
        self._news = NewsFeed(self._labels)
        self._cues: defaultdict[type, list[Any]] = defaultdict(list)  # since the last picture
        self._picture: Picture | None = None
        self._time_ms: int | None = None
        self._clock_s = self._lasts_s = 0.0

    def compose(self, scene: Scene, whole: Projection, clock_s: float) -> Picture:
        """`clock_s` is the time since the window opened."""
        for cue in scene.cues:
            self._cues[type(cue)].append(cue)
        last, age_s = self._picture, clock_s - self._clock_s
        projection = self._commander.camera.over(whole)
        if (
            last
            and 0 < age_s < self._lasts_s
            and last.projection == projection
            and not self._commander.in_use
        ):
            return Picture(projection, last.quads, [], age_s)
        self._clock_s, self._lasts_s = clock_s, 0
        quads = self._afresh(scene, whole, projection, age_s)
        self._cues.clear()
        self._picture = Picture(projection, quads, self._labels.end_frame())
        return self._picture

    def _afresh(self, scene: Scene, whole: Projection, projection: Projection, elapsed_s: float) -> Quads:
        frame, labels, room, clock_s = scene.frame, self._labels, Occupancy(projection), self._clock_s
        keep = self._cache.keep
        self._news.hear(self._cues[Headline], frame, clock_s)
        for retraction in self._cues[Retraction]:
            self._news.retract(retraction.name)
        if frame and frame.status.hidden:
            return NO_QUADS
        feed = keep("feed", (self._news.on_show, projection), room, lambda: self._news.feed(projection, room))
        banner = self._news.banner(projection, room, scene.notice, clock_s)
        # In a wave the grid steps back, so that the fighters are what one sees.
        chalk = 0.36 if frame and frame.status.phase == "wave" else 0.6
        parts = [projection.magnified(ground.backdrop(whole)), self._cell_names(projection, room, 0, chalk)]
        if frame is None:
            return joined([*parts, self._footer(whole, room, [], [], {}), feed, banner])
        stage = self._set_stage(scene, frame, projection, elapsed_s)
        self._commander.see(stage, clock_s)
        self._hud_model.hear(self._cues[Recap])
        gizmos, hud = Gizmos(self._commander, stage), self._hud_model.hud(frame, scene.words or self._words)
        # What the streamer has in hand takes the place of the card and the hint.
        if not len(card := gizmos.card(labels, room)):
            card = layout.card(hud.card, stage, labels, room, self._cache)
        parts += self._battle(hud, stage, gizmos, room)
        self._lasts_s = _lasts_s(stage, fading=len(banner) > 0)
        legend, hint = stilled(hud.legend, stage.now_ms), self._hint(hud, stage, gizmos)
        footer = self._footer(whole, room, legend, hint, stage.looks.liveries if stage.is_throng else {})
        return joined([*parts, footer, feed, banner, card])

    def _hint(self, hud: Hud, stage: Stage, gizmos: Gizmos) -> list[Still]:
        if in_hand := gizmos.help():
            return [Text(self._labels.fitted(in_hand[0], 220), "good"), Text(in_hand[1])]
        turn = int(self._clock_s * 1000 / HINT_MS)
        return stilled(hud.hints[turn % len(hud.hints)], stage.now_ms) if hud.hints else []

    def _footer(
        self,
        whole: Projection,
        room: Occupancy,
        legend: list[Still],
        hint: list[Still],
        liveries: dict[str, Colour],
    ) -> Quads:
        def draw() -> Quads:
            labels = self._labels
            words = layout.legend(legend, whole, labels), layout.hint(hint, whole, labels, liveries)
            return joined([ground.footer(whole, labels), *words])

        return self._cache.keep("footer", (whole, legend, hint, liveries), room, draw)

    def _cell_names(self, projection: Projection, room: Occupancy, first_row: int, alpha: float) -> Quads:
        return self._cache.keep(
            f"cells from {first_row}",
            (projection, alpha),
            room,
            lambda: ground.cell_names(projection, self._labels, range(first_row, ROWS), alpha),
        )

    def _set_stage(self, scene: Scene, frame: Frame, projection: Projection, elapsed_s: float) -> Stage:
        cues = self._cues
        self._celebrations.hear(cues[Moment], frame.time_ms)
        size = self._crowd.follow(frame, projection.layout, elapsed_s)
        frame, nudging = self._declutter.spread(frame, projection.whole, size, elapsed_s)
        # A tick that is only a little late must not freeze everyone until the next picture.
        ticking = scene.blend < 1 or self._time_ms not in (None, frame.time_ms)
        self._time_ms = frame.time_ms
        stage = set_stage(
            frame,
            scene.blend,
            projection,
            size,
            spotlit_ids=self._celebrations.spotlit,
            nudging=nudging,
            is_running=ticking and frame.status.phase != "rest" and not frame.status.paused,
        )
        self._combat_text.hear(cues[Amount], stage)
        self._tags.hear(sorted([*cues[Bubble], *cues[Moment]], key=attrgetter("time_ms")), stage)
        shots, bursts = self._declutter.aimed(cues[Shot][-MOST_SHOTS:]), self._declutter.aimed(cues[Burst])
        self._effects.hear(shots, bursts, stage.now_ms)
        return stage

    def _battle(self, hud: Hud, stage: Stage, gizmos: Gizmos, room: Occupancy) -> list[Quads]:
        labels, keep = self._labels, self._cache.keep
        # These claim their room before the tags do.
        panels = [layout.top_row(hud, stage, labels, room, self._cache), gizmos.minimap(room)]
        panels.append(layout.signs(hud.signs, stage, labels, room, self._cache))
        threads, tags = self._tags.draw(stage, room)
        foundations, walls, wall_depth, wall_bars = keep(
            "town",
            buildings.condition(stage, gizmos.marked),
            room,
            lambda: (buildings.foundations(stage), *buildings.town(stage, gizmos.marked)),
        )
        crowd, crowd_depth = units.bodies(
            stage, self._outfits.of(stage.frame), self._combat_text.flashing(stage)
        )
        beams, celebrations = self._celebrations.draw(stage)
        # Small whole numbers sort fastest.
        depth = np.concatenate([wall_depth, crowd_depth]).astype(np.int16)
        figures = joined([walls, *crowd]).take(depth.argsort(kind="stable"), 0)
        unlit = np.count_nonzero(depth < units.SPOTLIT_DEPTH // 2)
        rims, throng = telegraphs.rims(stage), stage.is_throng
        return [
            foundations,
            telegraphs.on_the_ground(stage),
            self._effects.on_the_ground(stage),
            NO_QUADS if stage.size < 2 else rims,
            units.shadows(stage),
            gizmos.on_the_ground(),
            NO_QUADS if throng else threads,
            figures[:unlit],
            NO_QUADS if throng else units.marks(stage, stage.walker),
            rims if stage.size < 2 else NO_QUADS,
            # A throng hides the ground, so the nearest row of names goes over it.
            *([self._cell_names(stage.projection, room, ROWS - 1, 1), threads] if throng else []),
            self._effects.in_the_air(stage),
            celebrations,
            wall_bars,
            self._combat_text.draw(stage),
            beams,
            figures[unlit:],
            units.marks(stage, stage.boss) if throng else NO_QUADS,
            health_bars(stage, gizmos.marked),
            tags,
            gizmos.over_the_crowd(),
            *panels,
        ]


def _lasts_s(stage: Stage, *, fading: bool) -> float:
    resting = stage.frame.status.phase == "rest" and not fading
    per_s = _AT_REST_PER_S if resting else next(rate for size, rate in _PICTURES_PER_S if stage.size >= size)
    # A little less, or a frame that came a moment early would put the next picture off by a whole frame.
    return 1 / per_s - 0.012

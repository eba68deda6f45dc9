"""Turns a `Scene` into the quads of one frame, back to front. It needs no window."""

from collections import defaultdict
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from app.config import ChatSettings
from app.rules.field import ROWS
from overlay.compiled.kernel import compile_all
from overlay.frame import (
    Amount,
    Bubble,
    Burst,
    Cue,
    Emote,
    Frame,
    Headline,
    Moment,
    Recap,
    Retraction,
    Scene,
    Shot,
)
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
from overlay.view.field.emotes import Emotes
from overlay.view.field.figures import Drawn, figures
from overlay.view.field.poses import Rigs
from overlay.view.input.commander import Commander
from overlay.view.input.gizmos import Gizmos
from overlay.view.nameplates.bars import health_bars
from overlay.view.nameplates.tags import Tags
from overlay.view.panels import layout
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.feed import NewsFeed
from overlay.view.panels.taught_words import drawable
from overlay.view.panels.widgets import Still, stilled

# By the least size of sprite, how often a new picture is composed. The frames between only move its quads
# along, and the smaller a sprite, the fewer of its poses can be told apart.
_PICTURES_PER_S = ((2.5, 30), (2, 15), (0, 10))
_AT_REST_PER_S = 4
_HUD_LASTS_S = 0.15
# In a wave the grid steps back, so that the fighters are what one sees.
_CHALK, _CHALK_IN_A_WAVE = 0.6, 0.36


@dataclass(frozen=True, slots=True)
class Picture:
    projection: Projection
    quads: Quads
    patches: list[Patch]  # new text, to copy into the atlas first
    age_s: float = 0  # how long its quads have drifted
    # For the walkers in the crowd and those over it: their first quad, and a rig for each of their quads.
    rigs: tuple[tuple[int, Rigs], tuple[int, Rigs]] | tuple[()] = ()
    is_running: bool = False  # poses go on with its age


class _Hud(NamedTuple):
    clock_s: float
    shape: object
    taken: list[tuple[float, float, float, float]]  # the room that it claims before the tags do
    cells: Quads
    nearest_cells: Quads
    panels: Quads
    card: Quads


class Composer:
    def __init__(self, chat: ChatSettings, commander: Commander) -> None:
        """`chat` gives the words to teach, unless the scene brings the channel's own."""
        compile_all()
        self._words, self._commander = chat.words, commander
        self._labels = Labels()
        self._cache = PanelCache(self._labels)
        self._crowd = CrowdSize()
        self._declutter = Declutter()
        self._outfits = Outfits()
        self._combat_text = CombatText()
        self._effects = Effects()
        self._celebrations = Celebrations()
        self._emotes = Emotes()
        self._hud_model = HudModel()
        self._tags = Tags(self._labels)
        self._news = NewsFeed(self._labels)
        self._heard: list[Cue] = []  # since the last picture
        self._cues: defaultdict[type, list[Any]] = defaultdict(list)  # the same, by kind
        self._picture: Picture | None = None
        self._last_hud: _Hud | None = None
        self._time_ms: int | None = None
        self._clock_s = self._lasts_s = 0.0

    def compose(self, scene: Scene, whole: Projection, clock_s: float) -> Picture:
        """`clock_s` is the time since the window opened."""
        self._heard += scene.cues
        last, age_s = self._picture, clock_s - self._clock_s
        projection = self._commander.camera.over(whole)
        if (
            last
            and 0 < age_s < self._lasts_s
            and (last.projection is projection or last.projection == projection)
            and not self._commander.in_use
        ):
            return Picture(projection, last.quads, [], age_s, last.rigs, last.is_running)
        self._clock_s, self._lasts_s, self._cues = clock_s, 0, defaultdict(list)
        for cue in self._heard:
            self._cues[type(cue)].append(cue)
        self._heard.clear()
        self._picture = self._afresh(scene, whole, projection, age_s)
        return self._picture

    def _afresh(self, scene: Scene, whole: Projection, projection: Projection, elapsed_s: float) -> Picture:
        frame, labels, room, clock_s = scene.frame, self._labels, Occupancy(projection), self._clock_s
        keep = self._cache.keep
        self._news.hear(self._cues[Headline], frame, clock_s)
        for retraction in self._cues[Retraction]:
            self._news.retract(retraction.name)
        if frame and frame.status.hidden:
            return Picture(projection, NO_QUADS, labels.end_frame())
        feed = keep("feed", (self._news.on_show, projection), room, lambda: self._news.feed(projection, room))
        banner = self._news.banner(projection, room, scene.notice, clock_s)
        backdrop = projection.magnified(ground.backdrop(whole))
        if frame is None:
            cells, footer = (
                self._cell_names(projection, room, 0, _CHALK),
                self._footer(whole, room, [], [], {}),
            )
            quads = joined([backdrop, cells, footer, feed, banner])
            return Picture(projection, quads, labels.end_frame())
        stage = self._set_stage(scene, frame, projection, elapsed_s)
        self._commander.see(stage, clock_s)
        self._hud_model.hear(self._cues[Recap])
        gizmos = Gizmos(self._commander, stage)
        hud = self._hud(scene, stage, gizmos, room, has_banner=len(banner) > 0)
        under, crowd, between, over = self._battle(stage, gizmos, room, hud.nearest_cells)
        self._lasts_s = _lasts_s(stage, fading=len(banner) > 0)
        parts = [backdrop, hud.cells, *under]
        first, cut = sum(map(len, parts)), crowd.unlit
        rigs = (first, crowd.rigs[:cut]), (first + cut + sum(map(len, between)), crowd.rigs[cut:])
        parts += [crowd.quads[:cut], *between, crowd.quads[cut:], *over, hud.panels, feed, banner, hud.card]
        return Picture(projection, joined(parts), labels.end_frame(), 0, rigs, stage.is_running)

    def _hud(self, scene: Scene, stage: Stage, gizmos: Gizmos, room: Occupancy, *, has_banner: bool) -> _Hud:
        """Nobody reads faster than `_HUD_LASTS_S`, so it is kept that long unless its layout changes."""
        last, status, projection = self._last_hud, stage.frame.status, stage.projection
        shape = projection, status.phase, has_banner, stage.is_throng, self._commander.in_use
        if (
            last
            and 0 < self._clock_s - last.clock_s < _HUD_LASTS_S
            and last.shape == shape
            and not self._commander.in_use
        ):
            room.taken += last.taken
            return last
        labels, cache, taken_before = self._labels, self._cache, len(room.taken)
        hud = self._hud_model.hud(stage.frame, drawable(scene.words or self._words))
        # What the streamer has in hand takes the place of the card and the hint.
        if not len(card := gizmos.card(labels, room)):
            card = layout.card(hud.card, stage, labels, room, cache)
        legend, hint = stilled(hud.legend, stage.now_ms), self._hint(hud, stage, gizmos)
        panels = [
            layout.top_row(hud, stage, labels, room, cache),
            gizmos.minimap(room),
            layout.signs(hud.signs, stage, labels, room, cache),
            self._footer(
                projection.whole, room, legend, hint, stage.looks.liveries if stage.is_throng else {}
            ),
        ]
        cells = self._cell_names(projection, room, 0, _CHALK_IN_A_WAVE if status.phase == "wave" else _CHALK)
        nearest = self._cell_names(projection, room, ROWS - 1, 1) if stage.is_throng else NO_QUADS
        taken = room.taken[taken_before:]
        self._last_hud = _Hud(self._clock_s, shape, taken, cells, nearest, joined(panels), card)
        return self._last_hud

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
        self._emotes.hear(cues[Emote], frame.time_ms)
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

    def _battle(
        self, stage: Stage, gizmos: Gizmos, room: Occupancy, nearest_cells: Quads
    ) -> tuple[list[Quads], Drawn, list[Quads], list[Quads]]:
        """What lies under the figures; they; what lies under only the spotlit ones; and what is over all."""
        threads, tags = self._tags.draw(stage, room)
        foundations, walls, wall_depth, wall_bars = self._cache.keep(
            "town",
            buildings.condition(stage, gizmos.marked),
            room,
            lambda: (buildings.foundations(stage), *buildings.town(stage, gizmos.marked)),
        )
        outfits, flashing = self._outfits.of(stage.frame), self._combat_text.flashing(stage)
        crowd = figures(stage, outfits, flashing, walls, wall_depth, self._emotes.poses(stage))
        beams, celebrations = self._celebrations.draw(stage)
        rims, throng = telegraphs.rims(stage), stage.is_throng
        under = [
            foundations,
            telegraphs.on_the_ground(stage),
            self._effects.on_the_ground(stage),
            NO_QUADS if stage.size < 2 else rims,
            units.shadows(stage),
            gizmos.on_the_ground(),
            NO_QUADS if throng else threads,
        ]
        between = [
            NO_QUADS if throng else units.marks(stage, stage.walker),
            rims if stage.size < 2 else NO_QUADS,
            # A throng hides the ground, so the nearest row of names goes over it.
            *([nearest_cells, threads] if throng else []),
            self._effects.in_the_air(stage),
            celebrations,
            self._emotes.signs(stage),
            wall_bars,
            self._combat_text.draw(stage),
            beams,
        ]
        over = [
            units.marks(stage, stage.boss) if throng else NO_QUADS,
            health_bars(stage, gizmos.marked),
            tags,
            gizmos.over_the_crowd(),
        ]
        return under, crowd, between, over


def _lasts_s(stage: Stage, *, fading: bool) -> float:
    resting = stage.frame.status.phase == "rest" and not fading
    per_s = _AT_REST_PER_S if resting else next(rate for size, rate in _PICTURES_PER_S if stage.size >= size)
    # A little less, or a frame that came a moment early would put the next picture off by a whole frame.
    return 1 / per_s - 0.012

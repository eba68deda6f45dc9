"""Turns a `Scene` into the quads of one frame, back to front. It needs no window."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import structs

from app import picture as choices
from app.config import ChatSettings
from app.rules.regions.content import Scenery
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
    Spectacle,
)
from overlay.hud.model import HudModel
from overlay.hud.style import LANE_MOST_FOLLOWED
from overlay.hud.widgets import Hud
from overlay.view.drawing.labels import Labels, Patch
from overlay.view.drawing.lane import LaneCamera, Span, depth_for
from overlay.view.drawing.looks import Outfits
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Projection
from overlay.view.drawing.quads import NO_QUADS, Quads, joined
from overlay.view.drawing.stage import CrowdSize, Stage, heroes_reach, set_stage
from overlay.view.field import buildings, ground, telegraphs, units
from overlay.view.field.celebrations import Celebrations
from overlay.view.field.combat_text import CombatText
from overlay.view.field.declutter import Declutter
from overlay.view.field.effects import MOST_SHOTS, Effects
from overlay.view.field.emotes import Emotes
from overlay.view.field.figures import Drawn, figures
from overlay.view.field.poses import Rigs
from overlay.view.field.spectacles import Spectacles
from overlay.view.input.commander import Commander
from overlay.view.input.gizmos import Gizmos
from overlay.view.nameplates.bars import health_bars
from overlay.view.nameplates.tags import Tags
from overlay.view.panels import answer_cards
from overlay.view.panels.cache import PanelCache
from overlay.view.panels.feed import NewsFeed
from overlay.view.panels.hud_painter import HudPainter, PaintedHud
from overlay.view.panels.taught_words import drawable

# By the least size of sprite, how often a new picture is composed. The frames between only move its quads
# along, and the smaller a sprite, the fewer of its poses can be told apart.
_PICTURES_PER_S = ((2.5, 30), (1.75, 15), (0, 10))
_AT_REST_PER_S = 4
_HUD_LASTS_S = 0.15


@dataclass(frozen=True, slots=True)
class Picture:
    projection: Projection
    quads: Quads
    patches: list[Patch]  # new text, to copy into the atlas first
    age_s: float = 0  # how long its quads have drifted
    # For the walkers in the crowd and those over it: their first quad, and a rig for each of their quads.
    rigs: tuple[tuple[int, Rigs], tuple[int, Rigs]] | tuple[()] = ()
    is_running: bool = False  # poses go on with its age
    is_tall: bool = False  # the streamer's menu may reach above the lane


class _KeptHud(NamedTuple):
    clock_s: float
    shape: object
    taken: list[tuple[float, float, float, float]]  # the room that it claims before the tags do
    hud: Hud
    painted: PaintedHud
    backdrop: Quads


class Composer:
    def __init__(
        self, chat: ChatSettings, commander: Commander, picture: choices.Picture | None = None
    ) -> None:
        """`chat` gives the words to teach and `picture` the settings, unless the scene brings its own."""
        compile_all()
        self._words, self._commander = chat.words, commander
        self._labels = Labels()
        self._cache = PanelCache(self._labels)
        self._choices = picture or choices.Picture()
        self._hud_painter = HudPainter(self._labels, self._cache)
        self._crowd = CrowdSize()
        self._camera = LaneCamera()
        self._declutter = Declutter()
        self._outfits = Outfits()
        self._combat_text = CombatText()
        self._effects = Effects()
        self._celebrations = Celebrations()
        self._emotes = Emotes()
        self._spectacles = Spectacles()
        self._hud_model = HudModel()
        self._tags = Tags(self._labels)
        self._news = NewsFeed(self._labels)
        self._heard: list[Cue] = []  # since the last picture
        self._cues: defaultdict[type, list[Any]] = defaultdict(list)  # the same, by kind
        self._picture: Picture | None = None
        self._last_hud: _KeptHud | None = None
        self._fitted: Projection | None = None  # for the last picture, before the lane was framed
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
            and (self._fitted is projection or self._fitted == projection)
            and not self._commander.in_use
        ):
            return Picture(last.projection, last.quads, [], age_s, last.rigs, last.is_running)
        self._clock_s, self._lasts_s, self._cues = clock_s, 0, defaultdict(list)
        for cue in self._heard:
            self._cues[type(cue)].append(cue)
        self._heard.clear()
        self._picture, self._fitted = self._afresh(scene, projection, age_s), projection
        return self._picture

    def _afresh(self, scene: Scene, projection: Projection, elapsed_s: float) -> Picture:
        frame, labels, room, clock_s = scene.frame, self._labels, Occupancy(projection), self._clock_s
        is_lane = projection.layout == "lane"
        if frame and frame.status.picture:
            self._choices = frame.status.picture
        self._news.fit(projection)
        self._news.hear(self._cues[Headline], frame, clock_s)
        for retraction in self._cues[Retraction]:
            self._news.retract(retraction.name)
        if frame and frame.status.hidden:
            return Picture(projection, NO_QUADS, labels.end_frame())
        answers = self._answers(scene, projection, room)
        if frame is None or self._hides_as_empty(frame, projection):
            if frame:
                self._commander.wait(clock_s)
            return self._with_no_battle(scene, projection, room, answers)
        banner = self._news.banner(projection, room, scene.notice, clock_s)
        stage = self._set_stage(scene, frame, projection, elapsed_s)
        self._commander.see(stage, clock_s)
        self._hud_model.hear([*self._cues[Recap], *self._cues[Headline]])
        gizmos = Gizmos(self._commander, stage)
        kept = self._hud(scene, stage, gizmos, room)
        feed, hud = self._feed(projection, room), kept.painted
        self._lasts_s = 0 if self._camera.is_moving else _lasts_s(stage, fading=len(banner) > 0)
        if is_lane and kept.hud.invitation and not self._commander.in_use:
            invitation = self._hud_painter.invitation(kept.hud.invitation, projection, room)
            return Picture(stage.projection, joined([invitation, answers, banner]), labels.end_frame())
        under, crowd, between, over = self._battle(stage, gizmos, room, hud.over_the_crowd)
        # The lane's ruler must be read inside a danger's circle too.
        parts = [kept.backdrop, *under, hud.cells] if is_lane else [kept.backdrop, hud.cells, *under]
        first, cut = sum(map(len, parts)), crowd.unlit
        rigs = (first, crowd.rigs[:cut]), (first + cut + sum(map(len, between)), crowd.rigs[cut:])
        parts += [crowd.quads[:cut], *between, crowd.quads[cut:], *over]
        parts += [hud.panels, feed, answers, banner, hud.card]
        is_tall = is_lane and bool(self._commander.menu)
        return Picture(
            stage.projection, joined(parts), labels.end_frame(), 0, rigs, stage.is_running, is_tall
        )

    def _hides_as_empty(self, frame: Frame, projection: Projection) -> bool:
        is_empty = not frame.status.heroes and frame.status.phase != "wave" and not self._commander.in_use
        hides = self._choices.hide_when_empty and not frame.status.closing
        return is_empty and hides and projection.layout != "arena"

    def _with_no_battle(
        self, scene: Scene, projection: Projection, room: Occupancy, answers: Quads
    ) -> Picture:
        if scene.frame:
            self._lasts_s = 1 / _AT_REST_PER_S
            return Picture(projection, answers, self._labels.end_frame())
        parts = [self._news.banner(projection, room, scene.notice, self._clock_s), answers]
        if projection.layout == "arena" or (
            projection.layout == "strip" and not self._choices.hide_when_empty
        ):
            footer = self._hud_painter.footer(projection.whole, room, [], [], {})
            parts = [self._backdrop(projection, grid=False), footer, *parts]
        return Picture(projection, joined([*parts, self._feed(projection, room)]), self._labels.end_frame())

    def _answers(self, scene: Scene, projection: Projection, room: Occupancy) -> Quads:
        if not (shown := list(self._news.answers.shown)):
            return NO_QUADS
        prefix = (scene.words or self._words).prefix
        return self._cache.keep(
            "answers",
            (shown, prefix, projection),
            room,
            lambda: answer_cards.draw(shown, prefix, projection, self._labels, room),
        )

    def _feed(self, projection: Projection, room: Occupancy) -> Quads:
        shows = self._news.on_show, projection, list(room.taken)
        return self._cache.keep("feed", shows, room, lambda: self._news.feed(projection, room))

    def _backdrop(
        self, projection: Projection, *, grid: bool, scenery: Scenery = ground.PLAIN_SCENERY
    ) -> Quads:
        solid = self._choices.ground == "solid" or (
            self._choices.ground == "auto" and projection.layout != "lane"
        )
        return projection.magnified(
            ground.backdrop(projection.whole, ground=solid, grid=grid, scenery=scenery)
        )

    def _hud(self, scene: Scene, stage: Stage, gizmos: Gizmos, room: Occupancy) -> _KeptHud:
        """Nobody reads faster than `_HUD_LASTS_S`, so it is kept that long unless its layout changes."""
        last, in_use, picture = self._last_hud, self._commander.in_use, self._choices
        shape = stage.projection, stage.frame.status.phase, list(room.taken), stage.is_throng, in_use, picture
        if last and 0 < self._clock_s - last.clock_s < _HUD_LASTS_S and last.shape == shape and not in_use:
            room.taken += last.taken
            return last
        hud = self._hud_model.hud(stage.frame, drawable(scene.words or self._words))
        if picture.grid == "auto":
            picture = structs.replace(picture, grid="always" if hud.needs_grid or in_use else "never")
        first = len(room.taken)
        painted = self._hud_painter.paint(hud, stage, gizmos, room, picture, self._clock_s)
        scenery = Scenery(**stage.frame.town.scenery)
        backdrop = self._backdrop(stage.projection, grid=picture.grid == "always", scenery=scenery)
        self._last_hud = _KeptHud(self._clock_s, shape, room.taken[first:], hud, painted, backdrop)
        return self._last_hud

    def _framed(self, frame: Frame, projection: Projection, size: float, elapsed_s: float) -> Projection:
        """The lane's depth and stretch. A commanding streamer needs all of the field."""
        if projection.layout != "lane":
            self._camera.reset()
            return projection
        status = frame.status
        follows = (
            status.phase == "wave" and status.heroes <= LANE_MOST_FOLLOWED and not self._commander.in_use
        )
        self._camera.follow(heroes_reach(frame) if follows else None, elapsed_s)
        return _lane(projection, self._camera.span, size)

    def _set_stage(self, scene: Scene, frame: Frame, projection: Projection, elapsed_s: float) -> Stage:
        cues = self._cues
        self._celebrations.hear(cues[Moment], frame.time_ms)
        self._emotes.hear(cues[Emote], frame.time_ms)
        self._spectacles.hear(cues[Spectacle], frame.time_ms)
        size = self._crowd.follow(frame, projection.layout, elapsed_s)
        projection = self._framed(frame, projection, size, elapsed_s)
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
        self, stage: Stage, gizmos: Gizmos, room: Occupancy, markings: Quads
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
        if stage.projection.layout == "lane":
            # It is so shallow that the town would hide whoever is in it.
            wall_depth = wall_depth - stage.projection.height
        crowd = figures(stage, outfits, flashing, walls, wall_depth, self._emotes.poses(stage))
        beams, celebrations = self._celebrations.draw(stage)
        rims, throng = telegraphs.rims(stage), stage.is_throng
        under = [
            NO_QUADS if stage.projection.layout == "lane" else foundations,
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
            markings,
            threads if throng else NO_QUADS,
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
            self._spectacles.draw(stage),
            gizmos.over_the_crowd(),
        ]
        return under, crowd, between, over


@lru_cache(maxsize=2)
def _lane(fitted: Projection, span: Span, size: float) -> Projection:
    return replace(fitted, span=span, field_top=fitted.field_bottom - depth_for(size))


def _lasts_s(stage: Stage, *, fading: bool) -> float:
    resting = stage.frame.status.phase == "rest" and not fading
    per_s = _AT_REST_PER_S if resting else next(rate for size, rate in _PICTURES_PER_S if stage.size >= size)
    # A little less, or a frame that came a moment early would put the next picture off by a whole frame.
    return 1 / per_s - 0.012

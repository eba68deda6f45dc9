"""Preparing a frame of a huge fight, against moving an arcade sprite and a batched label for each unit.

The fight is played on a fake clock. Each frame is prepared by the game and then by the yardstick, and
both are timed in the thread's CPU time. The game's time holds the ticks' snapshots and cues, and uploads
to the driver. It animates every unit and names a few dozen; the yardstick names all and animates none.
"""

import asyncio
import contextlib
import gc
import time
from collections import defaultdict

import numpy as np

from app.config import OverlaySettings, Settings
from app.picture import LAYOUTS
from app.rules.readiness import TICK_MS
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers
from overlay.art.atlas import bake
from overlay.frame import Scene
from overlay.sim.snapshot import Snapshotter
from overlay.sim.step import state_hash
from overlay.view.composer import Composer
from overlay.view.drawing.projection import Projection
from overlay.view.input.commander import Commander
from tests.support.arena import catalog_with
from tests.support.display import any_display
from tests.tools.benchmarks.rows import Row
from tests.tools.studio import open_renderer

HEROES, WAVE = 1000, 20
# As many monsters as a wave can have, all on the field at once.
FULL_HORDE = {"waves": {"count_exponent": 1, "deploy_ms": 1000}}
MARCH_MS, WARM_UP_FRAMES, FRAMES, DRAWN_FRAMES = 6000, 30, 240, 20
FPS = OverlaySettings().fps
SIZE = (1280, 720)
TIMES_FASTER = 20


class SpritesAndLabels:
    """The usual way with arcade: a sprite list, and a batch of `Text`. Only positions change."""

    def __init__(self):
        import arcade
        from pyglet.graphics import Batch

        self._arcade, self._sprites, self._batch, self._units = arcade, arcade.SpriteList(), Batch(), {}
        self._texture = arcade.make_soft_square_texture(16, arcade.color.WHITE)

    def cast(self, frame):
        """Not timed, though making a label costs far more than moving it."""
        ids = frame.ids.tolist()
        for unit in self._units.keys() - ids:
            sprite, label = self._units.pop(unit)
            sprite.remove_from_sprite_lists()
            label.batch = None
        for unit, look in zip(ids, frame.look.tolist(), strict=True):
            if unit not in self._units:
                name = frame.plates[unit].name if unit in frame.plates else frame.looks[look].name
                label = self._arcade.Text(name, 0, 0, font_size=8, batch=self._batch)
                self._units[unit] = self._arcade.Sprite(self._texture), label
                self._sprites.append(self._units[unit][0])

    def move(self, scene, projection):
        frame = scene.frame
        spots = projection.to_screen(frame.previous + (frame.position - frame.previous) * scene.blend)
        for unit, (x, y) in zip(frame.ids.tolist(), spots.tolist(), strict=True):
            sprite, label = self._units[unit]
            sprite.position, label.position = (x, y), (x, y + 12)

    def draw(self):
        self._sprites.draw()
        self._batch.draw()


class Stopwatch:
    def __init__(self):
        self.ms = defaultdict(list)

    @contextlib.contextmanager
    def timing(self, what, clock=time.thread_time):
        began = clock()
        yield
        self.ms[what].append((clock() - began) * 1000)


class Game:
    def __init__(self, rig):
        self.rig, self._crowd = rig, SimulatedViewers(HEROES, 1, rig.settings.chat.prefix)
        rig.host.battle.town.wave = WAVE

    async def tick(self, cues=None):
        """Adds to `cues`, if given. Returns the CPU time in milliseconds."""
        rig = self.rig
        rig.world.cues = cues
        for viewer, text in self._crowd.lines(rig.now_ms):
            rig.chat.hear(viewer, text)
        await rig.host.commands_served()
        began = time.thread_time()
        await rig.tick()
        return (time.thread_time() - began) * 1000


async def fight(watch):
    """Yields what a window would be given for each frame, from the time that the two sides meet.

    Cues are made all through a tick. So the fight is played twice over, each twin taking its turn to make
    them, and their cost is the difference.
    """
    settings, catalog = (
        Settings.model_validate({"waves": {"mode": "endless", "break_seconds": 3}}),
        catalog_with(FULL_HORDE),
    )
    async with Rig.open(catalog, settings, seed=1) as rig, Rig.open(catalog, settings, seed=1) as twin:
        games, camera, frame = [Game(rig), Game(twin)], Snapshotter(rig.world), None
        for game in games:
            while game.rig.world.phase.name != "wave":
                await game.tick()
            for _ in range(MARCH_MS // TICK_MS):
                await game.tick()
        began_ms = rig.now_ms
        for number in range(WARM_UP_FRAMES + FRAMES):
            now_ms, cues = began_ms + number * 1000 / FPS, []
            while rig.now_ms <= now_ms:
                tick, ms = rig.now_ms // TICK_MS, {}
                for game in games[:: 1 if tick % 2 else -1]:
                    shown = game is games[tick // 2 % 2]
                    ms[shown] = await game.tick(cues if shown else None)
                    if game.rig is rig:
                        with watch.timing("snapshot"):
                            frame = camera.frame()
                watch.ms["cues"].append(ms[True] - ms[False])
            yield Scene(frame, now_ms % TICK_MS / TICK_MS, cues, "")
        assert state_hash(rig.world) == state_hash(twin.world)


async def _measure(screen, renderers):
    watch, yardstick, settings, units = Stopwatch(), SpritesAndLabels(), Settings(), []
    commander = Commander(settings.overlay.keys, lambda _: None)
    composers, pictures = {layout: Composer(settings.chat, commander) for layout in LAYOUTS}, {}
    async for scene in fight(watch):
        if len(units) == WARM_UP_FRAMES:
            watch.ms.clear()
            # As the game does once it has loaded. A full collection would fall on either side by chance.
            gc.freeze()
        units.append(len(scene.frame.ids))
        for layout, composer in composers.items():
            projection = Projection.fit(layout, *SIZE)
            with watch.timing(layout):
                pictures[layout] = composer.compose(scene, projection, len(units) / FPS)
                renderers[layout].upload(pictures[layout])
            if not pictures[layout].age_s:
                watch.ms[f"{layout} picture"].append(watch.ms[layout][-1])
        yardstick.cast(scene.frame)
        with watch.timing("yardstick"):
            yardstick.move(scene, projection)
    for _ in range(DRAWN_FRAMES):
        # The software renderer has threads of its own.
        for layout, picture in pictures.items():
            with watch.timing(f"draw {layout}", time.process_time):
                renderers[layout].draw(picture, screen.ctx.screen, SIZE)
                screen.ctx.finish()
        with watch.timing("draw yardstick", time.process_time):
            screen.clear()
            yardstick.draw()
            screen.ctx.finish()
    return _rows(watch.ms, np.mean(units[WARM_UP_FRAMES:]), screen.ctx.info.RENDERER)


def _rows(ms, units, driver):
    snapshot = (sum(ms["snapshot"]) + max(0, sum(ms["cues"]))) / FRAMES
    moving, rows = np.mean(ms["yardstick"]), []
    for layout in LAYOUTS:
        prepared = np.mean(ms[layout]) + snapshot
        rows.append(
            Row(
                f"Preparing a frame of {units:,.0f} units, {layout}, mean",
                f"{prepared:.2f} ms ({snapshot:.2f} in the ticks): {moving / prepared:.1f} times faster",
                f"{moving:.1f} ms to move sprites and labels",
                f"{TIMES_FASTER} times faster",
                moving >= TIMES_FASTER * prepared,
            )
        )
    afresh = ", ".join(f"{np.mean(ms[f'{layout} picture']):.1f} ms {layout}" for layout in LAYOUTS)
    share = len(ms["arena picture"]) / FRAMES
    rows.append(Row(f"The {share:.0%} of those frames that compose a new picture, mean", afresh))
    drawn = ", ".join(f"{np.median(ms[f'draw {layout}']):.0f} ms {layout}" for layout in LAYOUTS)
    theirs = f"{np.median(ms['draw yardstick']):.0f} ms for the sprites and labels"
    return [*rows, Row(f"Drawing that frame on {driver}, CPU", drawn, theirs)]


def measure() -> list[Row]:
    with any_display():
        screen, _ = open_renderer(SIZE)
        from overlay.view.display.renderer import Renderer

        renderers = {layout: Renderer(screen.ctx, None, bake()) for layout in LAYOUTS}
        try:
            return asyncio.run(_measure(screen, renderers))
        finally:
            gc.unfreeze()
            screen.close()

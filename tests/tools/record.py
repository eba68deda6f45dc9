"""Record the pictures in docs/images from the real game, on a fake clock: python -m tests.tools.record"""

import asyncio
import contextlib
import os
from pathlib import Path

from PIL import Image

from app.config import OverlaySettings, Settings
from app.rules.readiness import TICK_MS
from app.runtime.headless.rig import Rig
from app.runtime.headless.simulated_viewers import SimulatedViewers
from app.runtime.wiring import catalog_for, with_room_for
from overlay.art.atlas import bake
from overlay.frame import Scene
from overlay.sim.snapshot import Snapshotter
from overlay.view.composer import Composer
from overlay.view.drawing.projection import STRIP_HEIGHT, Projection
from overlay.view.input.commander import Commander
from tests.support.display import any_display

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FRAME_MS = 2 * TICK_MS
STRIP = (1280, STRIP_HEIGHT)
BACKDROP = "#2b3045"


class Studio:
    """A game with simulated viewers, and what a window would show of it."""

    def __init__(self, rig, viewers, renderer):
        self.rig, self.renderer = rig, renderer
        self.commander = Commander(rig.settings.overlay.keys, rig.session.send)
        self._composer = Composer(rig.settings.chat, self.commander)
        self._crowd = SimulatedViewers(viewers, 1, rig.settings.chat.prefix)
        self._camera = Snapshotter(rig.world)
        rig.world.cues = []

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, viewers, renderer, **settings):
        settings = with_room_for(Settings.model_validate(settings), viewers)
        async with Rig.open(catalog_for(settings), settings, seed=1) as rig:
            yield cls(rig, viewers, renderer)

    async def play(self, ms):
        for _ in range(ms // TICK_MS):
            for viewer, text in self._crowd.lines(self.rig.now_ms):
                self.rig.chat.hear(viewer, text)
            await self.rig.tick()

    async def skip_to(self, phase, wave):
        while self.rig.world.phase.name != phase or self.rig.world.phase.wave < wave:
            self.rig.world.cues.clear()
            await self.play(TICK_MS)

    async def film(self, ms, layout, size):
        """Yields a picture every FRAME_MS."""
        for _ in range(ms // FRAME_MS):
            await self.play(FRAME_MS)
            cues, self.rig.world.cues = self.rig.world.cues, []
            scene = Scene(self._camera.frame(), 1, cues, "")
            picture = self._composer.compose(scene, Projection.fit(layout, *size), self.rig.now_ms / 1000)
            yield self.renderer.photograph(picture, size)

    async def clip(self, ms):
        return [picture async for picture in self.film(ms, "strip", STRIP)]


def open_renderer(size=(320, 180)):
    os.environ["ARCADE_SOUND_BACKENDS"] = "silent"
    from overlay.view.display.renderer import Renderer
    from overlay.view.display.screen import open_screen

    screen, _ = open_screen(OverlaySettings(width=size[0], height=size[1]))
    return screen, Renderer(screen.ctx, None, bake())


def save_gif(pictures, file):
    """One palette for every frame, so that the file holds only what changes."""
    flat = [Image.alpha_composite(Image.new("RGBA", p.size, BACKDROP), p).convert("RGB") for p in pictures]
    samples, (width, height) = flat[::12], flat[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        sheet.paste(sample, (0, place * height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in flat)
    first.save(file, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


async def record(renderer):
    IMAGES.mkdir(exist_ok=True)
    async with Studio.open(9, renderer) as studio:
        await studio.skip_to("wave", 4)
        await studio.clip(5000)
        skirmish = await studio.clip(6000)
        while studio.rig.world.phase.name == "wave":
            await studio.clip(FRAME_MS)
        rewards = await studio.clip(3000)
        await studio.skip_to("wave", 5)
        await studio.clip(7000)
        save_gif([*await studio.clip(7000), *skirmish, *rewards], IMAGES / "demo.gif")
    async with Studio.open(24, renderer) as studio:
        await studio.skip_to("wave", 5)
        await studio.play(7000)
        pictures = [picture async for picture in studio.film(4000, "arena", (1280, 720))]
        pictures[-1].convert("RGB").save(IMAGES / "arena.png", optimize=True)


if __name__ == "__main__":
    with contextlib.ExitStack() as stack:
        stack.enter_context(any_display())
        screen, renderer = open_renderer()
        stack.callback(screen.close)
        asyncio.run(record(renderer))

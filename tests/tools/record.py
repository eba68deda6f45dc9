"""Record the pictures in docs/images from the real game, on a fake clock: python -m tests.tools.record"""

import asyncio
import contextlib
from pathlib import Path

from PIL import Image

from tests.support.display import any_display
from tests.tools.footage import SIZE, over_footage
from tests.tools.studio import FRAME_MS, Monitor, Studio, open_renderer, renderer_on

IMAGES = Path(__file__).parents[2] / "docs" / "images"


async def film(studio, monitor, ms):
    pictures = []
    for _ in range(ms // FRAME_MS):
        monitor.show(await studio.scene())
        pictures.append(monitor.photograph())
    return pictures


async def watch(studio, monitor, ms):
    for _ in range(ms // FRAME_MS):
        monitor.show(await studio.scene())


def save_gif(pictures, file):
    """One palette for every frame, so that the file holds only what changes."""
    flat = [over_footage(picture) for picture in pictures]
    (width, height), samples = SIZE, flat[::12]
    # The lane has most of the sheet, or the footage would take all the colours.
    sheet = Image.new("RGB", (width, height + height // 5 * len(samples)))
    for place, sample in reversed(list(enumerate(samples))):
        sheet.paste(sample, (0, height // 5 * place))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in flat)
    first.save(file, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


async def record(screen):
    async with Studio.open(8, wave=4) as studio:
        lane = Monitor("lane", SIZE, renderer_on(screen))
        await studio.skip_to("wave", 4)
        while studio.phase == "wave":
            await watch(studio, lane, FRAME_MS)
        await watch(studio, lane, 7000)
        stroll = await film(studio, lane, 4000)
        while studio.phase != "wave":
            await watch(studio, lane, FRAME_MS)
        await watch(studio, lane, 7000)
        save_gif([*stroll, *await film(studio, lane, 7000)], IMAGES / "demo.gif")
    async with Studio.open(24, wave=4) as studio:
        arena = Monitor("arena", SIZE, renderer_on(screen), message="Back in five minutes. Hold the gate!")
        await studio.skip_to("wave", 5)
        await watch(studio, arena, 11_000)
        arena.photograph().convert("RGB").save(IMAGES / "arena.png", optimize=True)


if __name__ == "__main__":
    with contextlib.ExitStack() as stack:
        stack.enter_context(any_display())
        screen, _ = open_renderer()
        stack.callback(screen.close)
        asyncio.run(record(screen))

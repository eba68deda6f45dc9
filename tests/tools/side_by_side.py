"""The window and the Browser Source, shown the same seeded battle: python -m tests.tools.side_by_side

It prints, as a line of JSON for each picture, the share of the drawn pixels that differ at 480p.
"""

import argparse
import asyncio
import base64
import contextlib
import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from app.config import ChatSettings, OverlaySettings
from app.picture import LAYOUTS, Standing
from overlay.broadcast import Broadcast
from tests.support.display import any_display
from tests.support.scenes import NAMES, field_view
from tests.tools.footage import AT_480P, over_footage
from tests.tools.studio import FRAME_MS, Monitor, Studio, open_renderer, renderer_on
from tests.web.still import still_pages

_BY_HAND = Path(__file__).parents[1] / "web" / "by_hand.js"
_STANDINGS = tuple(Standing(name, 20 - 3 * place, 0) for place, name in enumerate(NAMES[:5]))
# The wave that the town is at, the phase to reach, and how long into it the picture is taken.
MOMENTS = {"break": (4, "break", 9000), "wave": (4, "wave", 9000), "boss": (5, "wave", 13_000)}
# Only when they are asked for.
_LATER = {"elite": (8, "wave", 13_000), "boss2": (10, "wave", 17_000), "boss3": (15, "wave", 13_000)}
_NOTICEABLE = 48  # of 255


async def filmed(heroes, moment, frames, region=""):
    """The last scenes before the moment. In a named region, the heroes have specs."""
    wave, phase, after_ms = (MOMENTS | _LATER)[moment]
    async with Studio.open(heroes, wave, region=region) as studio:
        if region:
            for _ in range(1500 // FRAME_MS):
                await studio.scene()
            await studio.promote("warding" if moment == "elite" else "")
        if heroes:
            await studio.skip_to(phase)
        return [await studio.scene() for _ in range(after_ms // FRAME_MS)][-frames:]


async def both(pages, screen, scenes, layout, size, settings):
    """The last scene as each draws it, in RGBA."""
    monitor, broadcast = Monitor(layout, size, renderer_on(screen), **settings), Broadcast()
    picture, script = OverlaySettings(**settings).picture, _BY_HAND.read_text(encoding="utf-8")
    async with pages.visit(f"/overlay?layout={layout}", ChatSettings(), [], size, script) as page:
        await page.wait_for_function("() => isReady()", polling=20)
        steps = []
        for scene in scenes:
            status = replace(scene.frame.status, picture=picture, standings=_STANDINGS)
            frame = replace(scene.frame, status=status)
            monitor.show(replace(scene, frame=frame))
            broadcast.hear(scene.cues)
            views = filter(None, [broadcast.roster(frame), field_view(broadcast, frame)])
            steps.append([[base64.b64encode(view).decode() for view in views], frame.time_ms, FRAME_MS])
        await page.evaluate("steps => steps.forEach((step) => show(...step))", steps)
        source = Image.open(io.BytesIO(await page.screenshot(omit_background=True)))
    return monitor.photograph(), source.convert("RGBA")


def share_differing(window, source):
    small = [
        np.asarray(it.convert("RGBa").resize(AT_480P, Image.Resampling.BOX), int) for it in (window, source)
    ]
    drawn = np.count_nonzero(small[0][..., 3] | small[1][..., 3])
    return np.count_nonzero(np.abs(small[0] - small[1]).max(axis=2) > _NOTICEABLE) / max(drawn, 1)


def save(window, source, file):
    """Over a busy game at 480p: the window on the left, and the Browser Source on the right."""
    sheet = Image.new("RGB", (2 * AT_480P[0], AT_480P[1]))
    for place, picture in enumerate((window, source)):
        sheet.paste(over_footage(picture, AT_480P), (place * AT_480P[0], 0))
    file.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(file)


async def compare(screen, asked):
    async with still_pages() as pages:
        for heroes, moment in ((heroes, moment) for heroes in asked.heroes for moment in asked.moments):
            if not heroes and moment != asked.moments[0]:
                continue
            scenes = await filmed(heroes, moment, asked.frames, asked.region)
            for layout in asked.layouts:
                pictures = await both(pages, screen, scenes, layout, tuple(asked.size), asked.settings)
                name = "-".join(filter(None, [layout, str(heroes), moment, asked.region]))
                print(
                    json.dumps({"picture": name, "differs": round(share_differing(*pictures), 4)}), flush=True
                )
                if asked.save:
                    save(*pictures, asked.save / f"{name}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heroes", nargs="+", type=int, default=[0, 3, 12, 40, 300])
    parser.add_argument("--moments", nargs="+", choices=MOMENTS | _LATER, default=list(MOMENTS))
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=LAYOUTS)
    parser.add_argument("--region", default="", help="its id. The heroes then have specs")
    parser.add_argument("--frames", type=int, default=30, help="how many both are shown, to settle")
    parser.add_argument("--size", nargs=2, type=int, default=[1280, 720])
    parser.add_argument("--settings", type=json.loads, default={}, help="[overlay] keys, as JSON")
    parser.add_argument("--save", type=Path, help="a folder for the pictures")
    asked = parser.parse_args()
    with contextlib.ExitStack() as stack:
        stack.enter_context(any_display())
        screen, _ = open_renderer()
        stack.callback(screen.close)
        asyncio.run(compare(screen, asked))


if __name__ == "__main__":
    main()

"""`chatkeep` with a window that draws nothing: python -m tests.tools.benchmarks.probe NOTES_FILE ARGUMENTS...

Frames are prepared and handed to the driver as usual. At the end, the file holds when each frame was
prepared and when the overlay heard of each hero, order and shield. Every process shares that clock.
"""

import atexit
import functools
import json
import os
import sys
import time
from pathlib import Path

SKILL = "shield_wall"


def _watch_events(notes):
    from app.protocol import Ordered, Spawned
    from app.rules.outcomes import Accepted
    from overlay.link import MasterLink

    make_link = MasterLink.__init__

    def watch(session, narrate, event):
        world, kind = session.world, type(event)
        if kind is Accepted and event.action == world.catalog.skills[SKILL].index:
            notes["casts"].append((world.players[event.actor].user_id, time.perf_counter()))
        elif kind is Spawned and event.player:
            notes["heroes"].setdefault(event.player.user_id, time.perf_counter())
        elif kind is Ordered:
            notes["orders"].append(world.players[event.unit].user_id)
        narrate(event)

    def make_watched_link(link, *arguments, **options):
        make_link(link, *arguments, **options)
        link.session.on_event = functools.partial(watch, link.session, link.session.on_event)

    MasterLink.__init__ = make_watched_link


def _draw_nothing(notes):
    os.environ["ARCADE_SOUND_BACKENDS"] = "silent"
    from overlay.view.composer import Composer
    from overlay.view.display.renderer import Renderer
    from overlay.view.display.screen import Screen

    compose, began = Composer.compose, []

    def timed_compose(*arguments):
        began[:] = time.perf_counter(), time.thread_time()
        return compose(*arguments)

    def upload_only(renderer, picture, *_):
        renderer.upload(picture)
        notes["frames"].append((began[0], time.perf_counter() - began[0], time.thread_time() - began[1]))

    Composer.compose, Renderer.draw, Screen.flip = timed_compose, upload_only, lambda _: None


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from app.cli.main import main

    file, notes = Path(sys.argv.pop(1)), {"frames": [], "heroes": {}, "orders": [], "casts": []}
    atexit.register(lambda: file.write_text(json.dumps(notes), encoding="utf-8"))
    # Hearing every event makes the overlay apply them one at a time, which would count as its own CPU.
    if not os.environ.get("PROBE_FRAMES_ONLY"):
        _watch_events(notes)
    _draw_nothing(notes)
    main()

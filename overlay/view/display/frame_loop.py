"""Paces frames from inside pyglet's own loop. Importing this loads pyglet.

That loop is the only one that goes on while Windows drags or resizes the window, and the only one that
keeps getting input on Apple silicon.
"""

import time
from collections.abc import Callable

import pyglet

# Even at one frame a second, a wish to stop is seen this soon.
_LONGEST_NAP_S = 0.05
# With no pause at all, pyglet would run the next frame ahead of the desktop's events.
_SHORTEST_NAP_S = 0.0001
# On macOS the loop wakes only on a timer, which left to itself fires 10,000 times a second.
_COCOA_TIMER_S = 1 / 120


def run_frames(draw: Callable[[], None], fps: float, *, until: Callable[[], bool]) -> None:
    """Draws at least once. Raises what `draw` or `until` raises."""
    clock = pyglet.clock.get_default()
    due_s: float | None = None
    failures: list[BaseException] = []

    def step() -> float | None:
        """How long to wait for the next step, or None once it is time to stop."""
        nonlocal due_s
        if due_s is not None and until():
            return None
        now_s = time.perf_counter()
        if due_s is None or now_s >= due_s:
            draw()
            # After a stall, carry on from now: hurrying would not bring the lost frames back.
            due_s = max((due_s or now_s) + 1 / fps, time.perf_counter())
        # pyglet counts a delay from when it last read the time.
        clock.update_time()
        return min(max(due_s - time.perf_counter(), _SHORTEST_NAP_S), _LONGEST_NAP_S)

    def wake(_: float) -> None:
        try:
            nap_s = step()
        except BaseException as error:  # When the system's timer is the caller, it would be swallowed.
            failures.append(error)
            nap_s = None
        if nap_s is None:
            pyglet.app.exit()
        else:
            clock.schedule_once(wake, nap_s)

    clock.schedule_once(wake, 0)
    try:
        pyglet.app.run(_COCOA_TIMER_S if pyglet.compat_platform == "darwin" else None)
    finally:
        clock.unschedule(wake)
    if failures:
        raise failures[0]

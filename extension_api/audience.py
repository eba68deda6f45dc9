"""Everyone who watches one channel. Nothing here waits for a client."""

import asyncio
import contextlib
import math
from collections import deque
from collections.abc import Callable

from app.rules.viewer import CommandOutcome
from extension_api import models
from extension_api.compact.views import UNREADABLE, FieldPacker, roster_changes
from extension_api.frames import framed
from extension_api.game import Channel

_MOST_OUTCOMES_UNSENT = 64
_LOOK_SECONDS = 0.25
# A loop that wakes this late is short of time. Pages then get one frame in two, and if it is still late one
# in three, so that commands stay quick.
_LATE_SECONDS, _THRIFT_SECONDS, _LONGEST_STRIDE = 0.025, 5, 3
_MANY_WATCHERS = 5  # Fewer cost little, and one may be the Browser Source that is on stream.


class Watcher:
    """What one socket has yet to send. A newer field replaces an unsent one, so frames are skipped."""

    def __init__(self) -> None:
        self.user_id: str | None = None
        self.roster = b""
        self.field = b""
        self.wants_changes = False
        self.has_last_field = False  # or will have, once `field` is sent
        self.outcomes: deque[models.Outcome] = deque(maxlen=_MOST_OUTCOMES_UNSENT)
        self.stirred = asyncio.Event()
        # Writes a whole message if the client is keeping up, and says whether it did.
        self.write_now: Callable[[bytes], bool] = lambda _: False
        # Whether its task has something to say. It may tell a trifle by itself.
        self.has_news: Callable[[], bool] = lambda: False


class Audience:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._watchers: set[Watcher] = set()
        self._by_viewer: dict[str, set[Watcher]] = {}
        self._roster = b""
        self._packer = FieldPacker()
        self._next_look: asyncio.TimerHandle | None = None
        self._stride = 1  # one frame in this many is sent
        self._stride_holds_until = -math.inf
        self._skipped = 0

    def watchers_of(self, user_id: str) -> int:
        return len(self._by_viewer.get(user_id, ()))

    def add(self, watcher: Watcher, user_id: str | None) -> None:
        """Call it again when the watcher's viewer changes."""
        self._forget_viewer(watcher)
        watcher.user_id = user_id
        if user_id:
            self._by_viewer.setdefault(user_id, set()).add(watcher)
        if watcher not in self._watchers:
            self._watchers.add(watcher)
            watcher.roster, watcher.field, watcher.has_last_field = self._roster, b"", False
            self._channel.listen(self)
            if self._next_look is None:
                self._look()

    def remove(self, watcher: Watcher) -> None:
        self._forget_viewer(watcher)
        self._watchers.discard(watcher)
        if not self._watchers:
            self._roster, self._packer = b"", FieldPacker()
            self._channel.listen(None)

    def show(self, view: bytes, *, is_roster: bool) -> None:
        if is_roster:
            self._show_roster(view)
            return
        self._skipped = (self._skipped + 1) % self._stride
        if self._skipped:
            with contextlib.suppress(*UNREADABLE):
                self._packer.skip(view)
        elif self._roster:
            self._show_whole_field(view, [each for each in self._watchers if not each.wants_changes])
            self._show_field_changes(view, [each for each in self._watchers if each.wants_changes])

    def _show_roster(self, view: bytes) -> None:
        before, self._roster = self._roster, view
        self._packer.roster_changed()
        whole = changes = framed(view)
        if any(watcher.wants_changes for watcher in self._watchers):
            with contextlib.suppress(*UNREADABLE):
                changes = framed(roster_changes(before, view)) if before else whole
        for watcher in self._watchers:
            if (
                watcher.roster
                or watcher.field
                or not watcher.write_now(changes if watcher.wants_changes else whole)
            ):
                # An unsent field would be read with the wrong roster, and a new one is about to come.
                watcher.roster, watcher.field, watcher.has_last_field = view, b"", False
                watcher.stirred.set()

    def _show_whole_field(self, view: bytes, watchers: list[Watcher]) -> None:
        message = framed(view) if watchers else b""
        for watcher in watchers:
            watcher.has_last_field = False
            if watcher.roster or watcher.field or not watcher.write_now(message):
                watcher.field = view
                watcher.stirred.set()

    def _show_field_changes(self, view: bytes, watchers: list[Watcher]) -> None:
        if not watchers:
            return
        try:
            message = framed(self._packer.changes(view))
            for watcher in watchers:
                if (
                    not watcher.has_last_field
                    or watcher.roster
                    or watcher.field
                    or not watcher.write_now(message)
                ):
                    watcher.field, watcher.has_last_field = self._packer.whole(), True
                    watcher.stirred.set()
        except UNREADABLE:
            # No page could have drawn it. Whatever comes next goes whole.
            self._packer = FieldPacker()
            for watcher in watchers:
                watcher.has_last_field = False

    def tell(self, outcome: CommandOutcome) -> None:
        for watcher in self._by_viewer.get(outcome.user_id, ()):
            watcher.outcomes.append(models.Outcome(id=outcome.ticket, state=outcome.state, text=outcome.text))
            watcher.stirred.set()

    def _look(self) -> None:
        """One timer for all, so that a socket with nothing to say costs next to nothing."""
        loop = asyncio.get_running_loop()
        now = loop.time()
        is_late = self._next_look is not None and now - self._next_look.when() > _LATE_SECONDS
        if is_late or now >= self._stride_holds_until:
            longest = _LONGEST_STRIDE if len(self._watchers) >= _MANY_WATCHERS else 1
            self._stride = max(1, min(self._stride + (1 if is_late else -1), longest))
            self._stride_holds_until = now + _THRIFT_SECONDS
        pause = _LOOK_SECONDS * min(self._stride, 2)
        self._next_look = loop.call_later(pause, self._look) if self._watchers else None
        for watcher in self._watchers:
            if watcher.has_news():
                watcher.stirred.set()

    def _forget_viewer(self, watcher: Watcher) -> None:
        if watcher.user_id and (watchers := self._by_viewer.get(watcher.user_id)):
            watchers.discard(watcher)
            if not watchers:
                del self._by_viewer[watcher.user_id]

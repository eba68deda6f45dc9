"""The reply queue: what to say in chat, and when. Time is an argument, in seconds."""

import math
from dataclasses import dataclass
from typing import Literal

from app.rules.viewer import Reply

# A fixed start keeps viewers' words from acting as a command, to Twitch or to another bot.
LINE_START = "[Keep] "

_MAX_LINE_CHARS = 500
_MAX_WAITING = 200
# One even gap holds both of Twitch's limits (1 a second, 20 in 30 s), with no silence after a burst.
GAP_S = 1.6
_STALE_S = 30.0
_REPEAT_S = 31.0
FIRST_PAUSE_S = 10.0
_LONGEST_PAUSE_S = 120.0


@dataclass(frozen=True, slots=True)
class _Entry:
    user_id: str
    mention: str
    text: str
    asked: bool
    added_s: float


class ReplyQueue:
    """Call `take_line`, post what it gives, then report with `finished` or `throttled`."""

    def __init__(self, mode: Literal["off", "asked", "all"]) -> None:
        self.mode = mode
        self._waiting: dict[str, _Entry] = {}
        self._posting: list[_Entry] = []
        self._said_s: dict[str, float] = {}
        self._ready_s = -math.inf
        self._pause_s = FIRST_PAUSE_S

    def add(self, reply: Reply, now_s: float) -> None:
        text = _one_line(reply.text)
        if not text or self.mode == "off" or (self.mode == "asked" and not reply.asked):
            return
        viewer = reply.viewer
        waiting = self._waiting.get(viewer.user_id)
        if waiting and waiting.asked and not reply.asked:
            return  # A notice must not cost the viewer an answer.
        # A newer reply takes the older one's place, so asking again gains and loses no turn.
        self._waiting[viewer.user_id] = _Entry(
            viewer.user_id, f"@{_one_line(viewer.name)}", text, reply.asked, now_s
        )
        self._trim()

    def take_line(self, now_s: float) -> str | None:
        if now_s < self._ready_s:
            return None
        self._drop_stale_and_repeated(now_s)
        batch = self._next_batch()
        for entry in batch:
            del self._waiting[entry.user_id]
        line = _clipped(_compose(batch))
        if not batch or line in self._said_s:
            return None
        self._posting = batch
        self._mark_said(now_s)
        return line

    def finished(self, now_s: float) -> None:
        """The line was posted, refused or lost; none is tried again. Twitch's clocks may start only now."""
        self._mark_said(now_s)
        self._posting = []
        self._pause_s = FIRST_PAUSE_S

    def throttled(self, now_s: float) -> None:
        """Twitch said "too fast": the line's replies go back to the front, and the queue rests."""
        for text in self._posting_texts():
            self._said_s.pop(text, None)
        self._waiting = {entry.user_id: entry for entry in self._posting} | self._waiting
        self._trim()
        self._posting = []
        self._ready_s = now_s + self._pause_s
        self._pause_s = min(self._pause_s * 2, _LONGEST_PAUSE_S)

    def _trim(self) -> None:
        while len(self._waiting) > _MAX_WAITING:
            oldest_notice_else_answer = min(self._waiting.values(), key=lambda entry: entry.asked)
            del self._waiting[oldest_notice_else_answer.user_id]

    def _drop_stale_and_repeated(self, now_s: float) -> None:
        self._said_s = {text: at_s for text, at_s in self._said_s.items() if now_s - at_s < _REPEAT_S}
        self._waiting = {
            user_id: entry
            for user_id, entry in self._waiting.items()
            if now_s - entry.added_s < _STALE_S and _compose([entry]) not in self._said_s
        }

    def _next_batch(self) -> list[_Entry]:
        batch: list[_Entry] = []
        for entry in sorted(self._waiting.values(), key=lambda entry: not entry.asked):
            if batch and len(_compose([*batch, entry])) > _MAX_LINE_CHARS:
                break
            batch.append(entry)
        return batch

    def _mark_said(self, now_s: float) -> None:
        self._said_s.update(dict.fromkeys(self._posting_texts(), now_s))
        self._ready_s = now_s + GAP_S

    def _posting_texts(self) -> list[str]:
        return [_clipped(_compose(self._posting)), *(_compose([entry]) for entry in self._posting)]


def _compose(batch: list[_Entry]) -> str:
    """Viewers who get the same words share them: `@ada @bo text | @cy other text`."""
    mentions: dict[str, list[str]] = {}
    for entry in batch:
        mentions.setdefault(entry.text, []).append(entry.mention)
    return LINE_START + " | ".join(" ".join([*names, text]) for text, names in mentions.items())


def _clipped(line: str) -> str:
    return line if len(line) <= _MAX_LINE_CHARS else line[: _MAX_LINE_CHARS - 1] + "\u2026"


def _one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())

"""Which answers to viewers are on show. They run on the window's clock, so they clear in a pause."""

from collections.abc import Iterable
from typing import NamedTuple

from overlay.frame import Headline
from overlay.hud.style import ANSWER_LEAST_MS, ANSWER_MS, MOST_ANSWERS_WAITING


class Answer(NamedTuple):
    names: tuple[str, ...]  # of all who asked this
    lines: tuple[str, ...]
    tone: str
    shown_ms: float = 0


class Answers:
    def __init__(self) -> None:
        self.shown: list[Answer] = []
        self._waiting: list[Answer] = []

    def hear(self, headlines: Iterable[Headline], now_ms: float) -> None:
        """A viewer's new answer replaces their last, and those who asked the same share one."""
        for headline in headlines:
            names = (headline.name,) if headline.name else ()
            if not self._share(names, tuple(headline.card), now_ms):
                self._waiting.append(Answer(names, tuple(headline.card), headline.tone))
            for cards in (self.shown, self._waiting):
                cards[:] = [
                    card for card in cards if card.lines == tuple(headline.card) or not _is_for(card, names)
                ]
        del self._waiting[:-MOST_ANSWERS_WAITING]

    def _share(self, names: tuple[str, ...], lines: tuple[str, ...], now_ms: float) -> bool:
        for cards in (self.shown, self._waiting):
            for place, card in enumerate(cards):
                if card.lines == lines:
                    # The newest name comes first, since a long list is cut short.
                    everyone = tuple(dict.fromkeys(names + card.names))
                    cards[place] = card._replace(names=everyone, shown_ms=now_ms)
                    return True
        return False

    def retract(self, name: str) -> None:
        for cards in (self.shown, self._waiting):
            cards[:] = [card for card in cards if not any(name in text for text in card.names + card.lines)]

    def advance(self, now_ms: float, most: int) -> None:
        """A card keeps its place until it goes. It goes sooner while others wait."""
        kept = []
        for card in self.shown[:most]:
            age_ms = now_ms - card.shown_ms
            if self._waiting and len(self.shown) >= most and age_ms >= ANSWER_LEAST_MS:
                kept.append(self._waiting.pop(0)._replace(shown_ms=now_ms))
            elif age_ms < ANSWER_MS:
                kept.append(card)
        while self._waiting and len(kept) < most:
            kept.append(self._waiting.pop(0)._replace(shown_ms=now_ms))
        self.shown = kept


def _is_for(card: Answer, names: tuple[str, ...]) -> bool:
    return bool(names) and card.names == names

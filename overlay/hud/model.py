"""The whole HUD for one moment."""

from collections.abc import Iterable

from app.rules.command_words import CommandWords
from overlay.frame import Cue, Frame, Headline, Recap, Status, TownStatus
from overlay.hud import cards, crises, hints, news, panels, sieges, signs
from overlay.hud.state import HudState, Lately
from overlay.hud.widgets import Hud


class HudModel:
    """It remembers the cues that the HUD goes on showing, and when things last changed."""

    def __init__(self) -> None:
        self._recap: Recap | None = None
        self._answer: Headline | None = None
        self._lately = Lately()
        self._before: tuple[Status, TownStatus] | None = None

    def hear(self, cues: Iterable[Cue]) -> None:
        for cue in cues:
            if isinstance(cue, Recap):
                self._recap = cue
            elif isinstance(cue, Headline) and cue.card:
                self._answer = cue

    def hud(self, frame: Frame, words: CommandWords) -> Hud:
        self._note_changes(frame, words)
        state = HudState(frame, words, self._recap, self._lately)
        return Hud(
            status=panels.status(state),
            panels=tuple(panel for make in panels.PANELS if (panel := make(state))),
            threats=(*crises.calls(state), *(panel for make in panels.THREATS if (panel := make(state)))),
            card=next((card for make in cards.CARDS if (card := make(state))), None),
            signs=(*crises.signs(state), *signs.dangers(state), *signs.names(state)),
            legend=hints.legend(state),
            hints=hints.in_turn(state),
            news=news.news(state),
            invitation=news.invitation(state),
            needs_grid=signs.needs_grid(state),
            front=signs.front_line(state),
            board=cards.leaderboard(state),
            choices=(*crises.choices(state), *sieges.choices(state)),
        )

    def _note_changes(self, frame: Frame, words: CommandWords) -> None:
        now, lately = frame.status, self._lately
        was, town = self._before or (now, frame.town)
        if self._before is None or (now.phase, now.wave) != (was.phase, was.wave):
            lately = lately._replace(phase_ms=frame.time_ms, most_monsters=0)
        if now.monsters_left > lately.most_monsters:
            lately = lately._replace(most_monsters=now.monsters_left)
        if now.keep_health < was.keep_health:
            lately = lately._replace(keep_hit_ms=frame.time_ms)
        if town is not frame.town and _votes(frame.town) > _votes(town):
            lately = lately._replace(voted_ms=frame.time_ms)
        if self._answer and (goto := words.typed("goto")) and goto in " ".join(self._answer.card):
            lately = lately._replace(taught_goto_ms=self._answer.time_ms)
        self._before, self._lately = (now, frame.town), lately


def _votes(town: TownStatus) -> int:
    return sum(offer.votes for offer in town.offers)

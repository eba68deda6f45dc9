"""Chooses what makes a headline, and words it. The longer the silence, the less it takes."""

from collections.abc import Iterable
from random import Random

from msgspec import Struct, field

from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.sieges.notes import Note
from app.protocol import Told
from app.rules.chronicle.content import Story

# The best story first, each with the silence that it needs, in `chronicle.headline_ms`.
_NEEDS: dict[Story, float] = {
    "nemesis": 0, "last_stand": 0.2, "keep_held": 0.2, "boss_escaped": 0.2, "record": 0.6, "room": 0.6,
    "piece": 1, "siege": 1, "boss": 1.2, "elite": 1.3, "damage": 1.5, "healing": 1.5, "tanking": 1.5,
}  # fmt: skip
# At two in any two `headline_ms`, these take eight of those to tell.
_WORDINGS_REMEMBERED = 8


class Lead(Struct, frozen=True):
    """Something that could make a headline."""

    story: Story
    user_id: str
    what: str = ""
    figure: int = 0


class HeadlinesState(Struct):
    """It lasts as long as the saved battle, since it names viewers."""

    leads: list[Lead] = field(default_factory=list)
    told_ms: list[int] = field(default_factory=list)  # the last two
    wordings: list[str] = field(default_factory=list)


class Headlines:
    def __init__(self, referee: Referee, roster: Roster, note: Note) -> None:
        self.state = HeadlinesState()
        self._referee, self._roster, self._note = referee, roster, note
        self._content = referee.catalog.content

    def tell(self, wave: int, more: Iterable[Lead]) -> None:
        """Once a wave is paid. Only a hero on the field is named, so nobody who is banned."""
        state, now_ms, usual_ms = self.state, self._referee.now_ms, self._content.chronicle.headline_ms
        leads, state.leads = [it for it in (*state.leads, *more) if it.user_id in self._roster.heroes], []
        if state.told_ms[1:] and now_ms - state.told_ms[0] < 2 * usual_ms:
            return
        dice, silence = Random(f"headline {now_ms}"), (now_ms - max(state.told_ms, default=0)) / usual_ms
        dice.shuffle(leads)
        for lead in sorted(leads, key=lambda lead: _NEEDS[lead.story]):
            fresh = [it for it in self._content.headlines.get(lead.story, ()) if it not in state.wordings]
            if fresh and silence >= _NEEDS[lead.story]:
                wording, name = dice.choice(fresh), self._roster.heroes[lead.user_id].profile.shown_name
                state.wordings = [*state.wordings, wording][-_WORDINGS_REMEMBERED:]
                state.told_ms = [*state.told_ms[-1:], now_ms]
                text = wording.format(name=name, what=lead.what, figure=f"{lead.figure:,}", wave=wave)
                self._referee.announce(Told(f"News: {text}", "good"))
                self._note("headline", {"text": text})
                return

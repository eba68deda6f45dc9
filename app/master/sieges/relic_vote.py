"""Three relics are offered a wave ahead. The winner is drawn in proportion to the votes."""

from collections import Counter
from collections.abc import Collection
from random import Random

from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.sieges.notes import Note
from app.protocol import Told
from app.rules.inventory import NotPossibleError
from app.rules.sieges.news import RuleNews
from app.rules.sieges.record import Siege

OFFERED = 3


class RelicVote:
    def __init__(self, referee: Referee, roster: Roster, note: Note) -> None:
        self._referee, self._roster, self._note = referee, roster, note
        self._relics = referee.catalog.content.relics

    def open(
        self, siege: Siege, dice: Random, locked: Collection[str] = (), new: Collection[str] = ()
    ) -> None:
        """One of the `new`, which a room has just added, is sure to be on offer."""
        left = [
            name for name, it in self._relics.items() if it.offered and name not in (*siege.relics, *locked)
        ]
        siege.offer = dice.sample(left, min(OFFERED, len(left)))
        if (fresh := [name for name in left if name in new]) and not set(fresh) & set(siege.offer):
            siege.offer[0] = fresh[0]
        if siege.offer:
            self._note("offer", {"relics": list(siege.offer)})

    def offer(self, siege: Siege | None) -> list[str]:
        """Without any that today's content lacks."""
        return [name for name in siege.offer if name in self._relics] if siege else []

    def vote(self, siege: Siege | None, votes: dict[str, str], user_id: str, number: int) -> str:
        """Returns the relic's name. Raises NotPossibleError."""
        offer = self.offer(siege)
        if number > len(offer):
            raise NotPossibleError(f"pick from 1 to {len(offer)}" if offer else "no relic is on offer")
        votes[user_id] = offer[number - 1]
        return self._relics[offer[number - 1]].name

    def draw(self, siege: Siege, votes: dict[str, str], dice: Random) -> None:
        offer, heroes = self.offer(siege), self._roster.heroes
        ballots = [(user_id, name) for user_id, name in votes.items() if name in offer and user_id in heroes]
        siege.offer = []
        votes.clear()
        if not offer:
            return
        voter, name = dice.choice(ballots) if ballots else ("", dice.choice(offer))
        siege.relics.append(name)
        relic, chooser = self._relics[name], heroes[voter].profile.shown_name if voter else "Chance"
        price = f", but {relic.price}" if relic.price else ""
        self._referee.announce(Told(f"{chooser} chose {relic.name}: {relic.does}{price}", "good"))
        self._note("picked", {"relic": name})

    def news(self, names: list[str], votes: dict[str, str]) -> tuple[RuleNews, ...]:
        counts, relics = Counter(votes.values()), self._relics
        return tuple(
            RuleNews(relics[name].name, relics[name].does, relics[name].price, counts[name])
            for name in names
            if name in relics
        )

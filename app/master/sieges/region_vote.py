"""Draws the next siege's region in proportion to the votes. With none, the regions take turns."""

from collections import Counter
from random import Random

from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.sieges.relic_vote import OFFERED
from app.protocol import Told
from app.rules.inventory import NotPossibleError
from app.rules.regions.line_up import home, open_regions
from app.rules.sieges.news import RuleNews
from app.rules.sieges.record import Siege, SiegeRecord
from app.rules.town import Town


class RegionVote:
    def __init__(self, referee: Referee, roster: Roster, town: Town) -> None:
        self._referee, self._roster, self._town = referee, roster, town
        self._content = referee.catalog.content

    @property
    def _record(self) -> SiegeRecord:
        return self._town.sieges

    @property
    def offer(self) -> list[str]:
        """Without any that today's content lacks."""
        names = () if self._record.current else self._record.regions_offered
        return [name for name in names if name in self._content.regions]

    @property
    def present(self) -> str:
        """This siege's, or else the last one's while there is a vote."""
        record = self._record
        names = [record.current.region] if record.current else record.visited[-1:] * bool(self.offer)
        return next((name for name in names if name in self._content.regions), "") or home(self._content)

    def open(self, siege: Siege, highest_peril: int) -> None:
        """At that siege's end. The one that has waited longest comes first."""
        left = siege.region or home(self._content)
        self._record.visited = [*(it for it in self._record.visited if it != left), left]
        last = {name: place for place, name in enumerate(self._record.visited)}
        waiting = sorted(open_regions(self._content, highest_peril), key=lambda name: last.get(name, -1))
        self._record.regions_offered = waiting[:OFFERED] if waiting[1:] else []

    def vote(self, votes: dict[str, str], user_id: str, number: int) -> str:
        """Returns the region's name. Raises NotPossibleError."""
        if number > len(offer := self.offer):
            raise NotPossibleError(f"pick from 1 to {len(offer)}")
        votes[user_id] = offer[number - 1]
        return self._content.regions[offer[number - 1]].name

    def draw(self, votes: dict[str, str], dice: Random) -> str:
        offer, heroes, record = self.offer, self._roster.heroes, self._record
        ballots = [(user_id, name) for user_id, name in votes.items() if name in offer and user_id in heroes]
        voter, name = dice.choice(ballots) if ballots else ("", offer[0] if offer else home(self._content))
        record.regions_offered = []
        votes.clear()
        if offer:
            region, who = (
                self._content.regions[name],
                f"{heroes[voter].profile.shown_name} chose" if voter else "On to",
            )
            self._referee.announce(Told(f"{who} {region.name}: {region.does}", "good"))
        return name

    def news(self, votes: dict[str, str]) -> tuple[RuleNews, ...]:
        offer = {name: self._content.regions[name] for name in self.offer}
        counts = Counter(votes.values()) if offer else {}
        return tuple(
            RuleNews(it.name, it.does, it.material, counts.get(name, 0)) for name, it in offer.items()
        )

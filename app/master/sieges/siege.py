"""A town's sieges, one after another: the peril, the lives, the relics and the end."""

from collections.abc import Mapping
from random import Random

from msgspec import Struct, field

from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.sieges import elites
from app.master.sieges.notes import Note
from app.master.sieges.rally import has_own_order
from app.master.sieges.region_vote import RegionVote
from app.master.sieges.relic_vote import RelicVote
from app.master.sieges.sizing import Sizing
from app.protocol import Told
from app.rules.chronicle import rooms
from app.rules.chronicle.calendar import season_at
from app.rules.chronicle.record import Nemesis
from app.rules.combat import SiegeEffects
from app.rules.inventory import NotPossibleError
from app.rules.regions.line_up import FIRST_REGION, in_a_siege
from app.rules.sieges.content import SHORTEST_WINDOW_MS, Extras, Rule, Scales, SiegeRules
from app.rules.sieges.news import CrisisNews, Ending, RuleNews, SiegeNews
from app.rules.sieges.record import Siege, fitting_peril, highest_peril, note_result
from app.rules.sieges.strength import Party, suited_peril
from app.rules.sieges.terms import SiegeTerms, combined
from app.rules.town import Town
from app.rules.wave_plan import Deployment

REGION = FIRST_REGION
_BEST_NAMED = 3
_ENDING_MS, _ENDING_BEFORE_A_VOTE_MS = 20_000, 10_000
# A party that suits a peril this much lower than the siege's is not the one that began it.
_EASES_BY = 3


class SiegesState(Struct):
    """What lasts only as long as the saved battle, since it names viewers. Each is by user id."""

    votes: dict[str, str] = field(default_factory=dict)
    merit: dict[str, float] = field(default_factory=dict)
    efforts: dict[str, float] = field(default_factory=dict)
    steered: set[str] = field(default_factory=set)  # in this wave
    chosen_peril: int | None = None  # by a moderator
    ending: Ending | None = None


class Sieges:
    def __init__(self, referee: Referee, roster: Roster, town: Town, rules: SiegeRules, note: Note) -> None:
        self.rules, self.state = rules, SiegesState()
        self._referee, self._roster, self._town, self._note = referee, roster, town, note
        self._content = referee.catalog.content
        self._sizing = Sizing(self._content, rules, roster)
        self._vote = RelicVote(referee, roster, note)
        self.regions = RegionVote(referee, roster, town)

    @property
    def current(self) -> Siege | None:
        return self._town.sieges.current

    @property
    def wave(self) -> int:
        """The one being fought, else the next."""
        return min(len(self.current.results) + 1, len(self.rules.waves)) if self.current else 1

    @property
    def highest_peril(self) -> int:
        return highest_peril(self.rules, self._town.sieges, self._town.best_wave, len(self._content.perils))

    @property
    def nemesis(self) -> Nemesis | None:
        """If this wave is the one that it returns in."""
        return elites.nemesis_in(self._content, self._town, self.wave)

    def rest_ms(self, break_ms: int) -> int:
        """What a siege's end adds to the break. The vote on the region follows the ending's card."""
        voting_ms = _ENDING_BEFORE_A_VOTE_MS + SHORTEST_WINDOW_MS if self.regions.offer else 0
        return max(self.rules.rest_ms, voting_ms - break_ms)

    def in_force(self) -> list[Rule]:
        siege, relics = self.current, self._content.relics
        if siege is None:
            return []
        perils = list(self._content.perils.values())[: siege.peril]
        content, chronicle = self._content, self._town.chronicle
        season = season_at(content, chronicle.began_at)
        lasting = [*rooms.standing(content, chronicle), *([content.seasons[season.id]] if season else [])]
        return [*perils, *(relics[name] for name in siege.relics if name in relics), *lasting]

    def scales(self) -> tuple[Scales, Extras]:
        return combined(self.in_force())

    def terms(self) -> SiegeTerms:
        rules, siege, (scales, _) = self.rules, self.current, self.scales()
        peril, region, nemesis = siege.peril if siege else 0, self.regions.present, self.nemesis
        firsts = in_a_siege(self._content, region, self._town.sieges.fought, self.highest_peril) | (
            elites.in_its_place(self._content, nemesis) if nemesis else {}
        )
        return SiegeTerms(
            len(rules.waves),
            self._town.sieges.fought,
            peril,
            siege.lives if siege else rules.lives,
            scales.monsters,
            scales.deploy_time,
            scales.rage_time,
            scales.pay * (1 + rules.pay_per_peril * peril),
            rules.caller_pay,
            rules.behind_pay,
            rules.chest_gold,
            rules.long_ms,
            rules.long_pay,
            region,
            tuple(firsts.items()),
        )

    def before_a_wave(self, dice: Random) -> None:
        """What this changes in the town is stored with the wave."""
        siege, peril, self.state.ending = self.current, self._peril_for_the_party(), None
        if siege is None:
            region = self.regions.draw(self.state.votes, dice)
            siege = self._town.sieges.current = Siege(peril, self.rules.lives, peril, region=region)
            siege.lives += self.scales()[1].lives
            self.state.merit.clear()
            self._note("siege_start", {"peril": peril, "region": region})
            self._tell_peril("A siege begins", peril)
        elif peril != siege.peril and (
            self.state.chosen_peril is not None or peril <= siege.peril - _EASES_BY
        ):
            siege.peril, siege.lowest_peril = peril, min(peril, siege.lowest_peril)
            self._tell_peril("The siege goes on", peril)
        if siege.offer and self.wave in self.rules.relic_waves:
            lives = self.scales()[1].lives
            self._vote.draw(siege, self.state.votes, dice)
            siege.lives += self.scales()[1].lives - lives

    def renew(self) -> None:
        """Between two periods, before the town's side is made anew."""
        scales, adds = self.scales()
        self._referee.scaling = self._sizing.scaling(self._sizing.party(self.state.efforts), scales, adds)
        triggers = (it.model_dump(exclude_defaults=True) for rule in self.in_force() for it in rule.triggers)
        self._referee.combat.state.siege = SiegeEffects(tuple(triggers), scales.healing, scales.revive_time)

    def strengthen(self, plan: list[Deployment], defenders: int) -> None:
        party, peril = self._sizing.party(self.state.efforts), self.terms().peril
        self._sizing.strengthen(plan, self.wave, peril, party, self.scales()[0], defenders)
        if region := self._content.regions.get(self.regions.present):
            for squad in plan:
                squad.toughness, squad.power = (
                    squad.toughness * region.strength,
                    squad.power * region.strength,
                )

    def after_a_wave(self, dice: Random, *, won: bool) -> None:
        """Before it is sealed."""
        siege, state = self.current, self.state
        if siege is None:
            return
        self._note_merit()
        state.efforts = self._sizing.efforts(self._referee.combat.tallies, state.steered, state.efforts)
        # An order that still stands steers the next wave too.
        heroes = self._roster.heroes
        state.steered = {it for it, hero in heroes.items() if has_own_order(hero, lambda _: False)}
        siege.results.append(won)
        siege.lives -= not won
        if siege.lives <= 0 or len(siege.results) >= len(self.rules.waves):
            self._end(siege)
            return
        content, chronicle = self._content, self._town.chronicle
        if self.wave + 1 in self.rules.relic_waves and not siege.offer:
            new = [
                it
                for room in content.rooms.values()
                for it in room.relics
                if not chronicle.has_seen("relic", it)
            ]
            self._vote.open(
                siege, dice, rooms.locked_relics(content, chronicle, self._town.sieges.fought), new
            )
        siege.elite = elites.next_affix(content, self._town, self.wave, dice)

    def result_is_stored(self) -> None:
        if ending := self.state.ending:
            text = "The siege is won!" if ending.won else "The keep has fallen"
            self._referee.announce(Told(text, "good" if ending.won else "bad", banner=True))
            region = next(reversed(self._town.sieges.visited), self.regions.present)
            self._note("siege_end", {"peril": ending.peril, "region": region, "won": ending.won})
        elif threat := elites.threat(self._content, self._town, self.wave):
            self._referee.announce(Told(f"Next wave: {threat.name}, {threat.does}", "bad"))

    def pick(self, user_id: str, number: int) -> str:
        """Returns the relic's name, or the region's. Raises NotPossibleError."""
        if self.regions.offer:
            return self.regions.vote(self.state.votes, user_id, number)
        return self._vote.vote(self.current, self.state.votes, user_id, number)

    def choose_peril(self, peril: int | None) -> None:
        """From the next wave on. None leaves it to the game. Raises NotPossibleError."""
        if peril is not None and peril > self.highest_peril:
            raise NotPossibleError(f"the highest peril that is open is {self.highest_peril}")
        self.state.chosen_peril = peril

    def news(self, crises: tuple[CrisisNews, ...] = ()) -> SiegeNews:
        siege, state, rules = self.current or Siege(0, self.rules.lives, 0), self.state, self.rules
        return SiegeNews(
            len(rules.waves),
            self._content.waves.boss_every,
            siege.lives,
            siege.peril,
            tuple(siege.results),
            self._vote.news(siege.relics, {}),
            self._vote.news(siege.offer, state.votes),
            crises,
            state.ending if state.ending and self._referee.now_ms < state.ending.until_ms else None,
            self.regions.present,
            self.regions.news(state.votes),
            elites.threat(self._content, self._town, self.wave),
        )

    def _peril_for_the_party(self) -> int:
        party, chosen = self._sizing.party({}), self.state.chosen_peril
        fitting = fitting_peril(self._town.sieges, party.strength, self._suited(party))
        return min(max(round(fitting) if chosen is None else chosen, 0), self.highest_peril)

    def _suited(self, party: Party) -> float:
        return suited_peril(self.rules, party, len(self._town.built))

    def _peril_rule(self, peril: int) -> RuleNews | None:
        rules = list(self._content.perils.values())
        return RuleNews(rules[peril - 1].name, rules[peril - 1].does) if 0 < peril <= len(rules) else None

    def _tell_peril(self, opening: str, peril: int) -> None:
        rule = self._peril_rule(peril)
        self._referee.announce(
            Told(f"{opening} at peril {peril}. {rule.name}: {rule.does}" if rule else opening)
        )

    def _note_merit(self) -> None:
        """Each wave weighs the same, and a hero's share of it is as the rewards reckon it."""
        rules, merit = self._content.rewards, self.state.merit
        done = {
            user_id: tally.damage + tally.healing * rules.healing_weight + tally.taken * rules.tanking_weight
            for user_id, tally in self._referee.combat.tallies.items()
        }
        most, tallies = max(done.values(), default=0) or 1, self._referee.combat.tallies
        for user_id, figure in done.items():
            merit[user_id] = merit.get(user_id, 0) + figure / most + tallies[user_id].called

    def _end(self, siege: Siege) -> None:
        party, highest, won = self._sizing.party({}), self.highest_peril, siege.lives > 0
        note_result(self.rules, self._town.sieges, siege, party.strength, self._suited(party), won=won)
        self.state.votes.clear()
        self.regions.open(siege, self.highest_peril)
        self.state.ending = Ending(
            won,
            siege.peril,
            siege.lives,
            tuple(siege.results),
            self._best(self.state.merit),
            self._peril_rule(self.highest_peril) if self.highest_peril > highest else None,
            self._peril_for_the_party(),
            self._referee.now_ms + (_ENDING_BEFORE_A_VOTE_MS if self.regions.offer else _ENDING_MS),
        )

    def _best(self, merit: Mapping[str, float]) -> tuple[int, ...]:
        heroes = self._roster.heroes
        ranked = sorted(merit.keys() & heroes.keys(), key=lambda user_id: (-merit[user_id], user_id))
        return tuple(heroes[user_id].fighter.id for user_id in ranked[:_BEST_NAMED])

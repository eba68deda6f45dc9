"""One wave's monsters: when they deploy, rout and enrage, and whether any are left."""

from collections.abc import Iterator

from msgspec import Struct, field

from app.master.fight.referee import Referee, spawned, title
from app.protocol import Event, Retreat, Spawned, Told
from app.rules.catalog import HORDE
from app.rules.commands.orders import BOSS
from app.rules.fighter import Fighter, new_fighter
from app.rules.limits import MOST_ENRAGE, grown
from app.rules.wave_log import Enrage, Enter, Exit, Summon
from app.rules.wave_plan import Deployment

_TITLE_COLOUR = "#ffd95a"


class Squad(Struct):
    id: int
    kind: str
    members: dict[int, int]  # each unit's number, by its id
    gone_at_ms: int | None = None  # set once it is routed
    title: str = ""


class WaveSpawnerState(Struct):
    began_ms: int
    waiting: list[Deployment]
    squads: list[Squad] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # unit ids; monster 1 comes first
    enrages: int = 0
    enrage_after_ms: int | None = None  # in place of the content's
    unused_skills: tuple[int, ...] = ()  # a crisis stands in for these actions


class WaveSpawner:
    def __init__(self, referee: Referee, state: WaveSpawnerState) -> None:
        self._referee = referee
        self._content = referee.catalog.content
        self.state = state

    @property
    def undeployed(self) -> int:
        return sum(squad.count for squad in self.state.waiting)

    @property
    def beaten(self) -> bool:
        return not self.state.waiting and not self.state.squads

    def unit_numbered(self, number: int) -> int:
        """The living monster that viewers know by this number, else zero."""
        unit = self.state.numbers[number - 1] if number <= len(self.state.numbers) else 0
        return unit if self._is_alive(unit) else 0

    def number_of(self, monster: str) -> int:
        """Of the first that lives of a kind, or of a boss, else zero. One that flees comes last."""
        for squad in sorted(self.state.squads, key=lambda squad: squad.gone_at_ms is not None):
            if squad.kind == monster or (monster == BOSS and self._content.monsters[squad.kind].boss):
                for unit in filter(self._is_alive, squad.members):
                    return squad.members[unit]
        return 0

    def press(self) -> None:
        state, rules = self.state, self._content.waves
        elapsed_ms = self._referee.now_ms - state.began_ms
        while state.waiting and state.waiting[0].after_ms <= elapsed_ms:
            self._deploy(state.waiting.pop(0))
        state.squads = [squad for squad in state.squads if self._still_fights(squad)]
        enrage_after_ms = rules.enrage_after_ms if state.enrage_after_ms is None else state.enrage_after_ms
        if elapsed_ms >= enrage_after_ms + state.enrages * rules.enrage_every_ms:
            if not state.enrages:
                self._referee.announce(Told("The monsters are enraged, and storm the keep!", "bad"))
            state.enrages += 1
            if grown(rules.enrage_factor, state.enrages, MOST_ENRAGE) < MOST_ENRAGE:
                self._referee.record(Enrage(HORDE, rules.enrage_factor))

    def summon(self, order: Deployment, beside: int = 0) -> Squad:
        """Beyond the wave's plan."""
        self._deploy(order, Summon, beside)
        return self.state.squads[-1]

    def withdraw(self) -> None:
        for squad in self.state.squads:
            self._dismiss(squad)

    def recap(self) -> Iterator[Event]:
        fighters = self._referee.combat.fighters
        for squad in self.state.squads:
            for unit in squad.members:
                if self._is_alive(unit):
                    yield _arrival(fighters[unit], squad)
            if squad.gone_at_ms is not None:
                yield Retreat(squad.id)

    def _deploy(self, order: Deployment, entry: type[Enter] = Enter, beside: int = 0) -> None:
        referee = self._referee
        squad = Squad(referee.new_unit_id(), order.kind, {}, title=order.title)
        for _ in range(order.count):
            unit = referee.new_unit_id()
            monster = new_fighter(
                referee.catalog, unit, order.kind, toughness=order.toughness, power=order.power
            )
            monster.siege_power, monster.trophy = order.siege_power, order.trophy
            if order.affix:
                monster.traits, monster.tags = (
                    (*monster.traits, f"affix.{order.affix}"),
                    (*monster.tags, "elite"),
                )
            if self.state.unused_skills and self._content.monsters[order.kind].boss:
                monster.actions = tuple(it for it in monster.actions if it not in self.state.unused_skills)
            self.state.numbers.append(unit)
            squad.members[unit] = len(self.state.numbers)
            referee.record(entry(monster))
            referee.announce(_arrival(monster, squad, beside))
        self.state.squads.append(squad)

    def _still_fights(self, squad: Squad) -> bool:
        now_ms = self._referee.now_ms
        if squad.gone_at_ms is not None and now_ms >= squad.gone_at_ms:
            self._dismiss(squad)
            return False
        # Not `_is_alive`, since this runs for every monster on every tick.
        members = map(self._referee.combat.fighters.get, squad.members)
        alive = len([member for member in members if member and member.hp])
        if alive == len(squad.members):
            return True
        left = alive / len(squad.members)
        if 0 < left < self._content.monsters[squad.kind].retreat_below and squad.gone_at_ms is None:
            squad.gone_at_ms = now_ms + self._content.waves.retreat_ms
            self._referee.announce(Retreat(squad.id))
        return left > 0

    def _dismiss(self, squad: Squad) -> None:
        for unit in filter(self._is_alive, squad.members):
            self._referee.record(Exit(unit))

    def _is_alive(self, unit: int) -> bool:
        fighter = self._referee.combat.fighters.get(unit)
        return fighter is not None and fighter.hp > 0


def _arrival(monster: Fighter, squad: Squad, beside: int = 0) -> Spawned:
    event = spawned(monster, number=squad.members[monster.id], squad=squad.id, origin=beside)
    event.banner = title(squad.title, _TITLE_COLOUR) if squad.title else None
    return event

"""The town's own units: its buildings, the militia who fill in for a small crowd, and those it trains."""

import math
from collections.abc import Iterator

from msgspec import Struct, field

from app.master.fight.referee import Referee, spawned
from app.protocol import Player, Spawned
from app.rules.catalog import KEEP
from app.rules.fighter import Fighter, new_fighter
from app.rules.town import Town, lots, town_bonus
from app.rules.wave_log import Enter, Exit
from app.rules.wave_plan import crowd_scale

_MOST_LEVIED = 200


class TownUnitsState(Struct):
    buildings: dict[str, int] = field(default_factory=dict)  # unit ids, by place
    stand_ins: list[int] = field(default_factory=list)
    recruits: dict[int, int] = field(default_factory=dict)  # each one's barracks, by unit id
    trained_at_ms: int = 0


class TownUnits:
    def __init__(self, referee: Referee, town: Town) -> None:
        self._referee = referee
        self._content = referee.catalog.content
        self._town = town
        self.state = TownUnitsState()
        self.banners: dict[str, Player | None] = {}  # the name that a building bears, by place
        self.lots = lots(self._content, town)

    @property
    def keep(self) -> Fighter:
        return next(self._standing_on(place) for place, lot in self.lots.items() if lot.building == KEEP)

    def unit_on(self, place: str) -> int:
        return self.state.buildings[place]

    def buildings(self) -> Iterator[Fighter]:
        return map(self._standing_on, self.state.buildings)

    def defenders(self, heroes: int) -> int:
        return max(heroes, self._content.waves.least_defenders, 1)

    def note_health(self, *, mended_share: float = 0) -> None:
        """Write each building's health into the town, from where `renew` reads it."""
        for place in self.state.buildings:
            building = self._standing_on(place)
            share = building.hp / building.max_hp + mended_share
            self._town.health.pop(place, None)
            if share < 1:
                self._town.health[place] = share

    def renew(self, heroes: int, allies: int = 0) -> None:
        for place in self.lots:
            self.raise_on(place, self.defenders(heroes) + allies)
        self.muster(heroes)
        for unit in [*self.state.stand_ins, *self.state.recruits]:
            self._enlist(unit)

    def raise_on(self, place: str, heroes: int) -> int:
        """Buildings grow with the crowd, as the monsters' blows do."""
        town, catalog = self._town, self._referee.catalog
        if place not in self.lots:
            self.lots = lots(self._content, town)
        if place not in self.state.buildings:
            self.state.buildings[place] = self._referee.new_unit_id()
        crowd, bonus = crowd_scale(self._content, self.defenders(heroes)), town_bonus(self._content, town)
        unit, power = self.unit_on(place), crowd**0.75 * (1 + bonus.power)
        building = new_fighter(
            catalog, unit, self.lots[place].building, toughness=crowd * (1 + bonus.walls), power=power
        )
        self._referee.scaling.building(building)
        building.hp = max(1, math.ceil(building.max_hp * town.health.get(place, 1) - 1e-6))
        if town.undertaking and town.undertaking.place == place:
            building.unfinished, building.actions = True, ()
        self._referee.record(Enter(building))
        self._referee.announce(self._spawned(place))
        return unit

    def hang_banner(self, place: str, banner: Player | None) -> None:
        # After a restart the overlay may still show a name that we do not know of.
        if place not in self.banners or banner != self.banners[place]:
            self.banners[place] = banner
            self._referee.announce(self._spawned(place))

    def _spawned(self, place: str) -> Spawned:
        event = spawned(self._standing_on(place), tile=self.lots[place].tile)
        event.banner = self.banners.get(place)
        return event

    def muster(self, heroes: int) -> None:
        stand_ins, wanted = self.state.stand_ins, self.defenders(heroes) - heroes if heroes else 0
        wanted += min(math.ceil((heroes + wanted) * self._referee.scaling.more_militia), _MOST_LEVIED)
        while len(stand_ins) > wanted:
            self._referee.record(Exit(stand_ins.pop()))
        while len(stand_ins) < wanted:
            stand_ins.append(self._referee.new_unit_id())
            self._enlist(stand_ins[-1])
        self._train(heroes)

    def recap(self) -> Iterator[Spawned]:
        for place in self.state.buildings:
            yield self._spawned(place)
        for unit in [*self.state.stand_ins, *self.state.recruits]:
            yield spawned(self._referee.combat.fighters[unit], origin=self.state.recruits.get(unit, 0))

    def _train(self, heroes: int) -> None:
        state, town, now_ms = self.state, self._town, self._referee.now_ms
        beds = [
            building.id
            for building in self.buildings()
            for _ in range(0 if building.unfinished else self._content.buildings[building.kind].trains)
        ]
        if not heroes or town.recruits >= len(beds):
            state.trained_at_ms = now_ms
        elif now_ms - state.trained_at_ms >= self._content.economy.train_ms:
            town.recruits, state.trained_at_ms = town.recruits + 1, now_ms
        for barracks in beds[len(state.recruits) : town.recruits]:
            unit = self._referee.new_unit_id()
            state.recruits[unit] = barracks
            self._enlist(unit)

    def _enlist(self, unit: int) -> None:
        referee, bonus = self._referee, town_bonus(self._content, self._town)
        kind = self._content.waves.militia
        # They gain no levels, so they grow with the waves or, in a siege, with the party.
        drill = 1 + self._content.waves.militia_growth * (self._town.wave - 1)
        as_heroes = referee.scaling.militia_strength
        toughness, power = as_heroes or drill + bonus.hp, as_heroes or drill + bonus.power
        militia = new_fighter(referee.catalog, unit, kind, toughness=toughness, power=power)
        referee.scaling.defender(militia)
        if before := referee.combat.fighters.get(unit):
            militia.carries, militia.load = before.carries, before.load
        referee.record(Enter(militia))
        referee.announce(spawned(militia, origin=self.state.recruits.get(unit, 0)))

    def _standing_on(self, place: str) -> Fighter:
        return self._referee.combat.fighters[self.unit_on(place)]

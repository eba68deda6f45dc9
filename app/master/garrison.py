"""The town's own units: its buildings, and the militia who fill in for a small crowd."""

from collections.abc import Iterator

from app.master.referee import Referee, spawned
from app.protocol import Spawned
from app.rules.catalog import KEEP
from app.rules.fighter import new_fighter
from app.rules.wave_log import Enter, Exit
from app.rules.wave_plan import crowd_scale


class Garrison:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._content = referee.catalog.content
        self.plots = {referee.new_unit_id(): plot for plot in self._content.town.values()}
        self._keep = next(unit for unit, plot in self.plots.items() if plot.building == KEEP)
        self.militia: list[int] = []

    @property
    def keep_stands(self) -> bool:
        return self._referee.combat.fighters[self._keep].hp > 0

    def unit_on(self, place: str) -> int:
        return next(unit for unit, plot in self.plots.items() if plot is self._content.town[place])

    def defenders(self, heroes: int) -> int:
        return max(heroes, self._content.waves.least_defenders, 1)

    def renew(self, heroes: int) -> None:
        """Mend everything. Buildings grow with the crowd, as the monsters' blows do."""
        crowd = crowd_scale(self._content, self.defenders(heroes))
        for unit, plot in self.plots.items():
            self._field(unit, plot.building, toughness=crowd, power=crowd**0.75)
        self.muster(heroes)
        for unit in self.militia:
            self._field(unit, self._content.waves.militia)

    def muster(self, heroes: int) -> None:
        wanted = self.defenders(heroes) - heroes if heroes else 0
        while len(self.militia) > wanted:
            self._referee.record(Exit(self.militia.pop()))
        while len(self.militia) < wanted:
            self.militia.append(self._referee.new_unit_id())
            self._field(self.militia[-1], self._content.waves.militia)

    def recap(self) -> Iterator[Spawned]:
        return map(self._spawned, [*self.plots, *self.militia])

    def _field(self, unit: int, kind: str, *, toughness: float = 1, power: float = 1) -> None:
        self._referee.record(
            Enter(new_fighter(self._referee.catalog, unit, kind, toughness=toughness, power=power))
        )
        self._referee.announce(self._spawned(unit))

    def _spawned(self, unit: int) -> Spawned:
        plot = self.plots.get(unit)
        return spawned(self._referee.combat.fighters[unit], tile=plot.tile if plot else None)

"""Builds the town's rooms, and hangs its donors' names on the monument."""

from collections.abc import Callable, Sequence

from app.master.fight.raids_and_subs import banner_of
from app.master.fight.referee import Referee
from app.master.fight.town_units import TownUnits
from app.protocol import Told
from app.rules.chronicle import rooms
from app.rules.chronicle.content import Room
from app.rules.town import Lot, Town, problem_with
from app.rules.viewer import Viewer

DONORS_NAMED = 10
_NAME_EVERY_MS = 10_000


class RoomWorks:
    def __init__(self, referee: Referee, town_units: TownUnits, town: Town) -> None:
        self._referee, self._town_units, self._town = referee, town_units, town
        self._content = referee.catalog.content
        self._donated = town.chronicle.donated
        self._donors: Sequence[Viewer] = ()
        self.is_barred: Callable[[Viewer], bool] = lambda _: False

    @property
    def donors(self) -> list[Viewer]:
        """The most generous first."""
        return [donor for donor in self._donors if not self.is_barred(donor)]

    def load(self, total: int, donors: Sequence[Viewer]) -> None:
        """At the start. The town never counts more than the store holds, or later gifts would be lost."""
        self._town.chronicle.donated = min(self._town.chronicle.donated, total)
        self._donated, self._donors = total, donors
        self.name_a_donor()

    def hear_of_donations(self, total: int, donors: Sequence[Viewer]) -> None:
        """`total` is the store's, so a gift that a crash kept from the town counts now, and none twice."""
        if total >= self._donated:
            self._donated, self._donors = total, donors

    def attend(self, heroes: int) -> Room | None:
        """In a break. Returns the room that it finished, if any."""
        content, chronicle = self._content, self._town.chronicle
        if self._donated > chronicle.donated:
            chronicle.crowd = chronicle.crowd or heroes
            rooms.add_donations(content, chronicle, self._donated)
        if not (name := rooms.finish(content, chronicle)):
            return None
        room, times = content.rooms[name], chronicle.rooms[name]
        self._referee.announce(Told(f"{room.name}{f' {times}' * (times > 1)} finished!", "good", banner=True))
        self._referee.announce(Told(f"{room.name}: {room.does}", "good"))
        self._raise(name, room, heroes)
        return room

    def name_a_donor(self) -> None:
        """They take turns. A paused game does not call this, so whatever bars a viewer must."""
        for name in self._town.chronicle.rooms:
            if (place := _place_of(name)) in self._town_units.state.buildings:
                donors, turn = self.donors, self._referee.now_ms // _NAME_EVERY_MS
                self._town_units.hang_banner(place, banner_of(donors[turn % len(donors)] if donors else None))

    def _raise(self, name: str, room: Room, heroes: int) -> None:
        town, place = self._town, _place_of(name)
        lots = [Lot(room.building, tile) for tile in room.tiles if room.building and place not in town.built]
        if lot := next((lot for lot in lots if not problem_with(self._content, town, lot)), None):
            town.built[place] = lot
            self._town_units.raise_on(place, heroes)


def _place_of(room: str) -> str:
    return f"room {room}"

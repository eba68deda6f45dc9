"""What is new to a town."""

from app.master.fight.referee import Referee
from app.master.sieges.notes import Note
from app.protocol import Told
from app.rules.descriptions import of_monster
from app.rules.regions.line_up import home
from app.rules.town import Town


class Discoveries:
    def __init__(self, referee: Referee, town: Town, note: Note) -> None:
        self._referee, self._town, self._note = referee, town, note
        self._content = referee.catalog.content

    def recall_the_past(self) -> None:
        """A town from before the chronicle has met what its waves so far have brought."""
        town, seen = self._town, self._town.chronicle.seen
        siege = town.sieges.current
        reached = max(town.best_wave, 15 * bool(town.sieges.won), len(siege.results) if siege else 0)
        for name, monster in self._content.monsters.items():
            if monster.first_wave <= reached:
                seen.setdefault("boss" if monster.boss else "monster", []).append(name)
        if reached:
            seen["region"] = [home(self._content)]

    def see(self, kind: str, name: str) -> bool:
        """True the first time."""
        if is_new := not self._town.chronicle.has_seen(kind, name):
            self._town.chronicle.seen.setdefault(kind, []).append(name)
            self._note("first_seen", {"kind": kind, "id": name})
        return is_new

    def meet(self, name: str) -> None:
        monster = self._content.monsters[name]
        if self.see("boss" if monster.boss else "monster", name) and (
            does := of_monster(self._content, monster)
        ):
            self._referee.announce(Told(f"New: {monster.name}, {does}"))

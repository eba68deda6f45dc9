"""Raids and subs: an allied warband under the raider's banner, and a boon for everyone."""

import math
from collections.abc import Iterator

from msgspec import Struct, field

from app.master.fight.referee import Referee, spawned
from app.protocol import Player, Spawned, Told
from app.rules.fighter import new_fighter
from app.rules.viewer import Viewer
from app.rules.wave_log import Boon, Enter, Exit


class Warband(Struct):
    units: list[int]  # the first carries the banner
    banner: Player | None
    has_its_wave: bool = False
    is_extra: bool = False  # no wave is sized for it


class RaidsAndSubsState(Struct):
    warbands: list[Warband] = field(default_factory=list)
    boon_waits: bool = False


def banner_of(viewer: Viewer | None) -> Player | None:
    if viewer is None:
        return None
    return Player(viewer.user_id, viewer.name, viewer.login, viewer.colour, 0, (), "normal")


class RaidsAndSubs:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._content = referee.catalog.content
        self.state = RaidsAndSubsState()

    @property
    def allies(self) -> int:
        return sum(len(band.units) for band in self.state.warbands if not band.is_extra)

    @property
    def room_for_extras(self) -> int:
        extras = sum(len(band.units) for band in self.state.warbands if band.is_extra)
        return self._content.events.most_raiders - extras

    def raid(self, raider: Viewer | None, viewers: int, wave: int) -> None:
        """The warband stays until the end of the next wave to start, which is sized for it too."""
        rules, referee = self._content.events, self._referee
        size = min(1 + math.isqrt(max(1, viewers)), rules.most_raiders - self.allies)
        if size > 0:
            self.state.warbands.append(
                Warband([referee.new_unit_id() for _ in range(size)], banner_of(raider))
            )
            self._muster(self.state.warbands[-1], wave)
        referee.announce(
            Told(f"{raider.name}'s warband arrives!" if raider else "A warband arrives!", "good", banner=True)
        )

    def reinforce(self, banner: Player | None, size: int, wave: int, *, in_wave: bool) -> None:
        """They stay until the end of this wave, or else of the next."""
        units = [self._referee.new_unit_id() for _ in range(min(size, self.room_for_extras))]
        self.state.warbands.append(Warband(units, banner, has_its_wave=in_wave, is_extra=True))
        self._muster(self.state.warbands[-1], wave)

    def subscribed(self, name: str, gifts: int, *, in_wave: bool) -> None:
        deed = "subscribed" if not gifts else "gave a sub" if gifts == 1 else f"gave {gifts} subs"
        self._referee.announce(Told(f"{name or 'Someone'} {deed}!", "good", banner=True))
        self.bless(in_wave=in_wave)

    def bless(self, *, in_wave: bool) -> None:
        self.state.boon_waits = True
        if in_wave:
            self.grant_boon()
        else:
            self._referee.announce(Told("Every hero gets a boon when the wave starts", "good"))

    def grant_boon(self) -> None:
        if self.state.boon_waits:
            rules, self.state.boon_waits = self._content.events, False
            self._referee.record(Boon(rules.boon_factor, rules.boon_ms))
            self._referee.announce(Told(f"A boon: {rules.boon_factor - 1:+.0%} power for everyone!", "good"))

    def wave_begins(self, wave: int) -> None:
        for band in self.state.warbands:
            band.has_its_wave = True
            self._muster(band, wave)

    def wave_ends(self) -> None:
        for unit in (unit for band in self.state.warbands if band.has_its_wave for unit in band.units):
            self._referee.record(Exit(unit))
        self.state.warbands = [band for band in self.state.warbands if not band.has_its_wave]

    def take_over(self, state: RaidsAndSubsState, wave: int) -> None:
        """From a battle that cannot go on."""
        self.state.boon_waits = state.boon_waits
        for band in state.warbands:
            units = [self._referee.new_unit_id() for _ in band.units]
            self.state.warbands.append(Warband(units, band.banner, is_extra=band.is_extra))
            self._muster(self.state.warbands[-1], wave)

    def drop_banner(self, user_id: str) -> None:
        for band in self.state.warbands:
            if band.banner and band.banner.user_id == user_id:
                band.banner = None
                self._referee.announce(next(self._spawns(band)))

    def recap(self) -> Iterator[Spawned]:
        return (event for band in self.state.warbands for event in self._spawns(band))

    def _muster(self, band: Warband, wave: int) -> None:
        referee, drill = self._referee, 1 + self._content.waves.militia_growth * (wave - 1)
        kind, drill = self._content.events.raider, referee.scaling.militia_strength or drill
        for unit in band.units:
            raider = new_fighter(referee.catalog, unit, kind, toughness=drill, power=drill)
            referee.record(Enter(referee.scaling.defender(raider)))
        for event in self._spawns(band):
            referee.announce(event)

    def _spawns(self, band: Warband) -> Iterator[Spawned]:
        for unit in band.units:
            event = spawned(self._referee.combat.fighters[unit])
            event.banner = band.banner if unit == band.units[0] else None
            yield event

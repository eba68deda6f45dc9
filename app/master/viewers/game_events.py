"""The game's events, as the streamer's own tools hear them. With no listener, none is worked out."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.master.battle import Battle
from app.master.fight.roster import Hero
from app.protocol import Event, Phase, Spawned, UnitNews, WaveEnded
from app.rules.game_events import EVENT_TYPES
from app.rules.inventory import piece_name
from app.rules.outcomes import Accepted, Burned, Impact, Job, Worked
from app.rules.profile import is_rare, level_at
from app.store.queries.periods import Settlement

GameEvent = dict[str, object]
_FROM_THE_OVERLAY = frozenset(f"units.{kind}" for kind in ("selected", "group", "ordered", "rally", "idle"))
_MOST_UNIT_NEWS = 20


@dataclass(frozen=True, eq=False)
class _Listener:
    hear: Callable[[GameEvent], None]
    types: frozenset[str]


class GameEvents:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._listeners: list[_Listener] = []
        self._wanted: frozenset[str] = frozenset()
        self._newest_unit, self._in_wave = 0, False
        battle.listeners.append(lambda kind, fields: self.tell(kind, **fields))
        battle.roster.on_joined = self._joined

    @property
    def wants_unit_news(self) -> bool:
        return not self._wanted.isdisjoint(_FROM_THE_OVERLAY)

    def wants(self, kind: str) -> bool:
        return kind in self._wanted

    def listen(self, hear: Callable[[GameEvent], None], types: Collection[str] = ()) -> Callable[[], None]:
        """With no `types`, it hears all. `hear` must not block. Call the result to stop."""
        if not self._listeners:
            self._newest_unit, self._in_wave = self._battle.referee.last_unit_id, bool(self._battle.spawner)
        listener = _Listener(hear, frozenset(types or EVENT_TYPES))
        self._set([*self._listeners, listener])
        return lambda: self._set([it for it in self._listeners if it is not listener])

    def tell(self, kind: str, /, **fields: object) -> None:
        if kind in self._wanted:
            event = {"type": kind, "t": self._battle.referee.now_ms, **fields}
            for listener in self._listeners:
                if kind in listener.types:
                    listener.hear(event)

    def see(self, events: Iterable[Event]) -> None:
        """What the overlay is being told."""
        follows_blows = "cast" in self._wanted or "units.lost" in self._wanted
        for event in events if self._wanted else ():
            match event:
                case Accepted() if follows_blows:
                    self._cast(event)
                    self._losses(event.impacts)
                case Burned() if follows_blows:
                    self._losses([event.impact])
                case Worked(job=Job.BANK) if event.amount:
                    self._deposit(event)
                case Spawned() if event.unit > self._newest_unit:
                    self._spawned(event)
                case Phase():
                    if event.name == "wave" and not self._in_wave:
                        self.tell("wave_start", wave=event.wave)
                    self._in_wave = event.name == "wave"
                case WaveEnded():
                    self._in_wave = False
                    self.tell("wave_end", wave=event.wave, won=event.won)

    def hear_of_units(self, news: Sequence[UnitNews]) -> None:
        for it in news[:_MOST_UNIT_NEWS]:
            fields: Mapping[str, Mapping[str, object]] = {
                "selected": {"faction": "town"},
                "group": {"group": it.group},
                "rally": {"point": it.point},
                "idle": {},
                "ordered": {"order": it.order, "point": it.point, "target": it.target or None}
                | {"queued": it.queued, "sender": it.sender},
            }
            self.tell(f"units.{it.kind}", ids=it.ids, **fields[it.kind])

    def paid(self, settlement: Settlement) -> None:
        content = self._battle.catalog.content
        for reward in settlement.rewards if self._wanted else ():
            profile = settlement.profiles[reward.user_id]
            who = {"user_id": profile.user_id, "name": profile.name}
            self.tell("reward", **who, wave=settlement.wave, xp=reward.xp, gold=reward.gold)
            if (level := level_at(content.levels, profile.xp)) > level_at(
                content.levels, profile.xp - reward.xp
            ):
                self.tell("level", **who, level=level)
            if (piece := reward.gear) and is_rare(content, piece):
                self.tell("loot", **who, item=piece_name(content, piece), rarity=piece.rarity)

    def _set(self, listeners: list[_Listener]) -> None:
        self._listeners = listeners
        self._wanted = frozenset().union(*(listener.types for listener in listeners))

    def _joined(self, hero: Hero) -> None:
        profile = hero.profile
        self.tell("hero_joined", user_id=profile.user_id, name=profile.name, **{"class": profile.hero_class})

    def _cast(self, event: Accepted) -> None:
        catalog, hero = self._battle.catalog, self._battle.roster.of_unit(event.actor)
        action = catalog.actions[event.action]
        if hero and action.id in (skills := catalog.kinds[hero.fighter.kind].spec.skills):
            slot = skills.index(action.id) + 1
            manual = any((it.type, it.slot) == ("skill", slot) for it in hero.queue.values())
            self.tell("cast", user_id=hero.profile.user_id, slot=slot, manual=manual, gcd=action.gcd)

    def _losses(self, impacts: Iterable[Impact]) -> None:
        for unit, _, amount, hp in impacts:
            if amount and not hp and (fighter := self._battle.referee.combat.fighters.get(unit)):
                self.tell("units.lost", unit=unit, kind=fighter.kind, user_id=fighter.user_id or None)

    def _deposit(self, event: Worked) -> None:
        self.tell(
            "units.deposited", unit=event.actor, faction="town", item=event.material, count=event.amount
        )
        if hero := self._battle.roster.of_unit(event.actor):
            self.tell("deposit", user_id=hero.profile.user_id, material=event.material, amount=event.amount)

    def _spawned(self, event: Spawned) -> None:
        self._newest_unit, kind = event.unit, self._battle.catalog.kinds[event.kind]
        user_id = event.player.user_id if event.player else None
        self.tell("units.spawned", unit=event.unit, kind=kind.id, faction=kind.spec.faction, user_id=user_id)
        if kind.role == "boss":
            self.tell("boss", kind=kind.id, name=kind.spec.name)

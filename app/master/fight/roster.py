"""The heroes on the field, and the profiles behind them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from cachetools import LRUCache
from msgspec import Struct

from app.master.fight.referee import Referee, spawned
from app.protocol import Ordered, Player, Spawned
from app.rules.advancement.specs import kind_of
from app.rules.commands import Source
from app.rules.content import Bonus
from app.rules.fighter import Fighter, new_hero
from app.rules.looks.wardrobe import style_of, title_of
from app.rules.payout import Reward
from app.rules.profile import Profile, level_at, worn_tier
from app.rules.viewer import Viewer
from app.rules.wave_log import Enter, Exit, Restock, SealedPeriod

_AWAY_REMEMBERED = 10_000


class Queued(Struct, array_like=True):
    type: Literal["skill", "use"]
    slot: int
    source: Source


@dataclass
class Hero:
    profile: Profile
    fighter: Fighter
    # Replayed to an overlay that connects later. By command type, oldest first.
    standing: dict[str, Ordered] = field(default_factory=dict)
    queue: dict[int, Queued] = field(default_factory=dict)  # by command id, until the overlay reports on it
    last_reward: tuple[int, Reward] | None = None  # with its wave
    player: tuple[Profile, Player] | None = None  # as last worked out, and from which profile
    revision: int = 0  # rises when the profile or the stats change

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.profile.user_id, self.profile.name, self.profile.login, self.profile.colour)


class Roster:
    def __init__(self, referee: Referee, cap: int) -> None:
        self._referee = referee
        self._catalog = referee.catalog
        self.cap = cap
        self.heroes: dict[str, Hero] = {}  # by user id, the longest idle first
        # Leaving and joining again must not heal a hero or reset its cooldowns.
        self.away: dict[str, Fighter] = {}
        # As `Hero.revision` and `Hero.last_reward`, for those off the field.
        self.away_revisions: LRUCache[str, int] = LRUCache(_AWAY_REMEMBERED)
        self.away_rewards: LRUCache[str, tuple[int, Reward] | None] = LRUCache(_AWAY_REMEMBERED)
        self.unstored: list[SealedPeriod] = []
        # Heroes of an earlier stream's wave, whose viewers have not been heard from since.
        self.absent: set[str] = set()
        self.bonus = Bonus()
        self.on_joined: Callable[[Hero], None] = lambda _: None
        self._classes: Counter[str] = Counter()

    def of_unit(self, unit: int) -> Hero | None:
        fighter = self._referee.combat.fighters.get(unit)
        return self.heroes.get(fighter.user_id) if fighter else None

    def class_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for kind, count in self.kind_counts().items():
            counts[self._catalog.content.class_of(kind)] += count
        return counts

    def kind_counts(self) -> Counter[str]:
        """A spec is a kind of its own."""
        if self._classes.total() != len(self.heroes):  # A saved battle brings its heroes without a join.
            self._classes = Counter(hero.fighter.kind for hero in self.heroes.values())
        return +self._classes

    def mark_active(self, user_id: str) -> None:
        self.heroes[user_id] = self.heroes.pop(user_id)
        self.absent.discard(user_id)

    def dismiss_absent(self) -> None:
        for user_id in sorted(self.absent & self.heroes.keys()):
            self.leave(user_id)
        self.absent.clear()

    def join(self, profile: Profile) -> Hero | None:
        """Returns the hero who was sent to sleep to make room, if any."""
        sleeper = next(iter(self.heroes.values())) if len(self.heroes) >= self.cap else None
        if sleeper:
            self.leave(sleeper.profile.user_id)
        fighter = self.away.pop(profile.user_id, None) or self._new_fighter(0, profile)
        # A new id, so that no request from before the leave can be taken for this hero's.
        fighter.id = self._referee.new_unit_id()
        fighter.items = self.belt(profile)
        hero = self.heroes[profile.user_id] = Hero(profile, fighter)
        self._classes[fighter.kind] += 1
        hero.last_reward = self.away_rewards.pop(profile.user_id, None)
        self._referee.record(Enter(fighter))
        self._referee.announce(self._spawned(hero))
        self.on_joined(hero)
        return sleeper

    def leave(self, user_id: str) -> None:
        hero = self.heroes.pop(user_id)
        fighter = self.away[user_id] = hero.fighter
        self._classes[fighter.kind] -= 1
        self.away_rewards[user_id] = hero.last_reward
        self._referee.permits.pop(fighter.id, None)
        self._referee.record(Exit(fighter.id))

    def update(self, profile: Profile, *, in_wave: bool) -> None:
        """Take in a stored change. In a wave, only the belt and the nameplate follow at once."""
        hero = self.heroes.get(profile.user_id)
        if not in_wave and profile.user_id in self.away:
            self.away[profile.user_id] = self._renewed(self.away[profile.user_id], profile)
        if hero is None:
            self.away_revisions[profile.user_id] = self.away_revisions.get(profile.user_id, 0) + 1
            return
        before = self._player(hero)
        hero.profile = profile
        hero.revision += 1
        if not in_wave and hero.fighter.kind != kind_of(self._catalog.content, profile):
            self.renew(hero)
            return
        if (belt := self.belt(profile)) != hero.fighter.items:
            self._referee.record(Restock(hero.fighter.id, belt))
        if before != self._player(hero):
            self._referee.announce(self._spawned(hero))

    def renew(self, hero: Hero) -> None:
        """Full health, with the class, level and gear that the profile has now."""
        before = spawned(hero.fighter)
        self._classes[hero.fighter.kind] -= 1
        hero.fighter = self._renewed(hero.fighter, hero.profile)
        self._classes[hero.fighter.kind] += 1
        hero.revision += 1
        self._referee.record(Enter(hero.fighter))
        if spawned(hero.fighter) != before:
            self._referee.announce(self._spawned(hero))

    def renew_all(self) -> None:
        self.away.clear()
        for hero in self.heroes.values():
            self.renew(hero)

    def belt(self, profile: Profile) -> dict[str, int]:
        """What the store holds, less what was used and is not yet debited there."""
        tally = self._referee.combat.tallies.get(profile.user_id)
        reserved = [tally.used if tally else {}, *(p.used.get(profile.user_id, {}) for p in self.unstored)]
        return {
            item: max(0, profile.holdings.get(item, 0) - sum(used.get(item, 0) for used in reserved))
            for item in self._catalog.items
        }

    def debit(self, period: SealedPeriod) -> None:
        """Follow the store, which has just debited this period's items."""
        self.unstored.remove(period)
        for user_id, used in period.used.items():
            if hero := self.heroes.get(user_id):
                hero.revision += 1
                for item, count in used.items():
                    hero.profile.holdings[item] = max(0, hero.profile.holdings.get(item, 0) - count)

    def recap(self) -> Iterator[Spawned | Ordered]:
        """For an overlay that starts afresh, and so with empty queues."""
        for hero in self.heroes.values():
            hero.queue.clear()
            yield self._spawned(hero)
            yield from hero.standing.values()

    def _new_fighter(self, unit: int, profile: Profile) -> Fighter:
        return self._referee.scaling.hero(self._catalog, new_hero(self._catalog, unit, profile, self.bonus))

    def _renewed(self, old: Fighter, profile: Profile) -> Fighter:
        fighter = self._new_fighter(old.id, profile)
        fighter.items = self.belt(profile)
        fighter.ready_at_ms, fighter.gcd_ends_ms = old.ready_at_ms, old.gcd_ends_ms
        fighter.carries, fighter.load = old.carries, old.load
        return fighter

    def _spawned(self, hero: Hero) -> Spawned:
        return spawned(hero.fighter, player=self._player(hero))

    def _player(self, hero: Hero) -> Player:
        if hero.player is None or hero.player[0] is not hero.profile:
            hero.player = hero.profile, self._player_of(hero.profile)
        return hero.player[1]

    def _player_of(self, profile: Profile) -> Player:
        chosen = profile.preferences
        level = level_at(self._catalog.content.levels, profile.xp)
        content = self._catalog.content
        tiers = worn_tier(content, profile, "weapon"), worn_tier(content, profile, "armour")
        who = profile.user_id, profile.name, profile.login, profile.colour
        look = title_of(content, profile), style_of(content, profile)
        return Player(*who, level, chosen.manual_skills, chosen.stance, chosen.tactics, *tiers, *look)

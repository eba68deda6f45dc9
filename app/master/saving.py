"""A battle as plain data, so that it can stop at any tick and carry on exactly."""

import zlib

import msgspec
from msgspec import Struct

from app.config import Settings
from app.master.assault import Assault, AssaultState
from app.master.battle import Battle, Schedule
from app.master.festivities import FestivitiesState
from app.master.garrison import GarrisonState
from app.master.referee import RefereeState
from app.master.roster import Hero, Queued
from app.protocol import Ordered
from app.rules.catalog import Catalog
from app.rules.fighter import Fighter
from app.rules.progress import Profile
from app.rules.town import Town
from app.rules.wave_log import RULES_VERSION

FORMAT_VERSION = 1
_MAGIC = b"chatkeep battle "


class SaveError(Exception):
    """The save cannot be used. The message says why."""


class SavedHero(Struct):
    profile: Profile
    unit: int
    standing: dict[str, Ordered]
    queue: dict[int, Queued]


class SavedBattle(Struct):
    saved_at: float
    rules_version: int
    content_hash: str
    gcd_ms: int
    town: Town
    schedule: Schedule
    tick: int
    referee: RefereeState
    heroes: list[SavedHero]
    away: dict[str, Fighter]
    garrison: GarrisonState
    vote_opened_ms: int
    assault: AssaultState | None
    last_command_id: int
    open_commands: list[tuple[int, int, str, str]]
    festivities: FestivitiesState = msgspec.field(default_factory=FestivitiesState)

    def fits(self, catalog: Catalog, settings: Settings) -> bool:
        """Under other rules the fight could not be audited, so only the heroes carry over."""
        now = RULES_VERSION, catalog.hash, settings.combat.gcd_ms
        return (self.rules_version, self.content_hash, self.gcd_ms) == now


def save(battle: Battle, now: float) -> bytes:
    """One line of text with the format's version, then MessagePack under zlib."""
    assert not battle.roster.unstored, "a sealed period must be stored before the battle is saved"
    saved = SavedBattle(
        now,
        RULES_VERSION,
        battle.catalog.hash,
        battle.referee.combat.gcd_ms,
        battle.town,
        battle.schedule,
        battle.clock.tick,
        battle.referee.dump(),
        [
            SavedHero(hero.profile, hero.fighter.id, hero.standing, hero.queue)
            for hero in battle.roster.heroes.values()
        ],
        battle.roster.away,
        battle.garrison.state,
        battle.council.vote_opened_ms,
        battle.assault.state if battle.assault else None,
        battle.dispatch.last_command_id,
        [(command_id, *opened) for command_id, opened in battle.dispatch.open.items()],
        battle.festivities.state,
    )
    return b"%s%d\n%s" % (_MAGIC, FORMAT_VERSION, zlib.compress(msgspec.msgpack.encode(saved), 1))


def read(data: bytes) -> SavedBattle:
    """Raises SaveError."""
    first_line, _, body = data.partition(b"\n")
    version = first_line.removeprefix(_MAGIC)
    if not first_line.startswith(_MAGIC) or not version.isdigit():
        raise SaveError("it is not a saved battle")
    if int(version) > FORMAT_VERSION:
        raise SaveError("it comes from a newer Chatkeep")
    try:
        return msgspec.msgpack.decode(zlib.decompress(body), type=SavedBattle)
    except (zlib.error, msgspec.DecodeError):
        raise SaveError("it is damaged") from None


def restore(saved: SavedBattle, catalog: Catalog, settings: Settings, channel: str) -> Battle:
    battle = Battle(catalog, settings, channel, saved.town, lambda: 0)
    battle.schedule, battle.clock.tick = saved.schedule, saved.tick
    battle.referee.load(saved.referee)
    fighters = battle.referee.combat.fighters
    battle.roster.heroes = {
        h.profile.user_id: Hero(h.profile, fighters[h.unit], h.standing, h.queue) for h in saved.heroes
    }
    battle.roster.away = saved.away
    battle.garrison.state, battle.festivities.state = saved.garrison, saved.festivities
    battle.council.vote_opened_ms = saved.vote_opened_ms
    battle.assault = Assault(battle.referee, saved.assault) if saved.assault else None
    battle.dispatch.last_command_id = saved.last_command_id
    for command_id, unit, spelling, ticket in saved.open_commands:
        battle.dispatch.open[command_id] = unit, spelling, ticket
    return battle

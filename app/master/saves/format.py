"""A battle as plain data, so that it can stop at any tick and carry on exactly."""

import zlib

import msgspec
from msgspec import Struct

from app.config import Settings
from app.master.battle import Battle, Schedule
from app.master.chronicle.chronicler import WaveNotes
from app.master.chronicle.headlines import HeadlinesState
from app.master.effects import EffectsState
from app.master.fight.raids_and_subs import RaidsAndSubsState
from app.master.fight.referee import RefereeState
from app.master.fight.roster import Hero, Queued
from app.master.fight.stream_record import StreamRecord
from app.master.fight.town_units import TownUnitsState
from app.master.fight.wave_spawner import WaveSpawner, WaveSpawnerState
from app.master.sieges.crises import CrisesState
from app.master.sieges.moves import MovesState
from app.master.sieges.siege import SiegesState
from app.protocol import Ordered
from app.rules.catalog import Catalog
from app.rules.fighter import Fighter
from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.versions import RULES_VERSION, can_resume
from app.rules.wave_log import with_content_hash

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
    """The fields' names are keys in the file, so none can be renamed."""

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
    garrison: TownUnitsState
    vote_opened_ms: int
    assault: WaveSpawnerState | None
    last_command_id: int
    open_commands: list[tuple[int, int, str, str]]
    festivities: RaidsAndSubsState = msgspec.field(default_factory=RaidsAndSubsState)
    absent: list[str] = msgspec.field(default_factory=list)
    sieges: SiegesState | None = None
    crises: CrisesState = msgspec.field(default_factory=CrisesState)
    effects: EffectsState = msgspec.field(default_factory=EffectsState)
    tonight: StreamRecord = msgspec.field(default_factory=StreamRecord)
    moves: MovesState = msgspec.field(default_factory=MovesState)
    wave_notes: WaveNotes = msgspec.field(default_factory=WaveNotes)
    headlines: HeadlinesState = msgspec.field(default_factory=HeadlinesState)

    @property
    def in_a_siege_wave(self) -> bool:
        return bool(self.assault and self.referee.terms and self.referee.terms.siege)

    def fits(self, catalog: Catalog, settings: Settings, its_content: str | None = None) -> bool:
        """Under other rules the fight could not be audited, so only the heroes carry over.

        `its_content` is the store's copy. It may differ from today's only in keys that were added or renamed.
        """
        if not can_resume(self.rules_version) or self.gcd_ms != settings.combat.gcd_ms:
            return False
        if self.sieges and not (catalog.content.sieges and settings.waves.mode == "siege"):
            return False
        if self.content_hash == catalog.hash or its_content is None:
            return self.content_hash == catalog.hash
        try:
            return Catalog.from_json(its_content).hash == catalog.hash
        except ValueError:  # A newer release wrote it.
            return False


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
        battle.town_units.state,
        battle.projects.vote_opened_ms,
        battle.spawner.state if battle.spawner else None,
        battle.order_relay.last_command_id,
        [(command_id, *opened) for command_id, opened in battle.order_relay.open.items()],
        battle.raids_and_subs.state,
        sorted(battle.roster.absent),
        battle.sieges.state if battle.sieges else None,
        battle.crises.state,
        battle.effects.state,
        battle.tonight,
        battle.moves.state,
        battle.chronicler.notes,
        battle.chronicler.headlines.state,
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
    if (saved.content_hash, saved.rules_version) != (catalog.hash, RULES_VERSION):
        # The store keeps the old copy only for as long as a sealed log names it.
        saved.referee.log = with_content_hash(saved.referee.log, catalog.hash)
    battle.referee.load(saved.referee)
    fighters = battle.referee.combat.fighters
    battle.roster.heroes = {
        h.profile.user_id: Hero(h.profile, fighters[h.unit], h.standing, h.queue) for h in saved.heroes
    }
    battle.roster.away = saved.away
    battle.town_units.state, battle.raids_and_subs.state = saved.garrison, saved.festivities
    battle.projects.vote_opened_ms = saved.vote_opened_ms
    battle.spawner = WaveSpawner(battle.referee, saved.assault) if saved.assault else None
    battle.crises.state, battle.effects.state, battle.tonight = saved.crises, saved.effects, saved.tonight
    battle.moves.state, battle.chronicler.notes = saved.moves, saved.wave_notes
    battle.chronicler.headlines.state = saved.headlines
    if battle.sieges and saved.sieges:
        battle.sieges.state = saved.sieges
    battle.order_relay.last_command_id = saved.last_command_id
    for command_id, unit, spelling, ticket in saved.open_commands:
        battle.order_relay.open[command_id] = unit, spelling, ticket
    return battle

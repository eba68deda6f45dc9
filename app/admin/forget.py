"""`chatkeep forget`: remove one viewer from the store and the saved battles."""

import asyncio
import contextlib
import secrets
import zlib
from pathlib import Path

import msgspec

from app.admin.backup_restore import explained, file_of, require_current, require_progress
from app.config import Settings
from app.master.battle import Battle
from app.master.saves import format as save_format
from app.master.saves.checkpoints import write_save
from app.rewards.worker import pay_all
from app.rules.catalog import Catalog
from app.runtime.wiring import catalog_for
from app.store.database import Database, store_url
from app.store.maintenance import backups
from app.store.maintenance import erase as erase_viewer
from app.store.maintenance.erase import Erased, Person
from app.store.maintenance.lock import locked
from app.store.maintenance.startup import back_up_at_start, compact
from app.store.queries import periods, players, scores
from app.toml_files import InputError


def forget_viewer(settings: Settings, data_dir: Path, typed: str) -> str:
    """Returns what to print. Raises InputError."""
    catalog, store = catalog_for(settings), file_of(settings, data_dir)
    if store and not store.exists():
        require_progress(store)  # before a mistyped folder is made
    url = store_url(settings.server.database_url.get_secret_value(), data_dir)
    if store is None:
        require_current(url)
    with locked(data_dir, store):
        # Only an upgrade gets a backup: any other would be one more copy of this viewer.
        if store and (health := require_progress(store)).state == "older":
            back_up_at_start(store, health, settings.data.backups)
        with explained(f"{typed} was not forgotten"), contextlib.closing(Database(url)) as database:
            person = _the_one(database.run_now(erase_viewer.matching, typed), typed)
            asyncio.run(pay_all(database))  # A log can go only once the other heroes in it are paid.
            _refuse_if_held(person, database.run_now(erase_viewer.held_with, person.user_id))
            # Before the store, so that the command can be run again if this fails.
            saves = [_leave_out(person, save, database, catalog, settings) for save in _saves(data_dir)]
            erased = database.run_now(erase_viewer.erase, person.user_id)
        if store:
            with explained(f"{person} is forgotten, but the unused room in {store} could not be wiped"):
                compact(store)
    return _report(person, erased, any(saves), store)


def _the_one(people: list[Person], typed: str) -> Person:
    if not people:
        raise InputError(f"Nobody has the id, login or name {typed!r}. `chatkeep export` lists the players.")
    if len(people) > 1:
        choices = [f"  {person}: chatkeep forget id:{person.user_id}" for person in people]
        raise InputError("\n".join([f"{typed!r} could be any of these, so nobody was forgotten:", *choices]))
    return people[0]


def _refuse_if_held(person: Person, period_ids: list[str]) -> None:
    if period_ids:
        raise InputError(
            f"{person} was not forgotten: they are in held waves, whose logs the other heroes may need.\n"
            f"First run `chatkeep audit release ID` or `chatkeep audit reject ID` on: {', '.join(period_ids)}"
        )


def _saves(data_dir: Path) -> list[Path]:
    return sorted([*data_dir.glob("battle-*.save"), *data_dir.glob("battle-*.new")])


def _leave_out(person: Person, path: Path, database: Database, catalog: Catalog, settings: Settings) -> bool:
    """A wave cannot be audited without one of its heroes, so the others start it again. True if they must."""
    data = path.read_bytes()
    try:
        saved = save_format.read(data)
    except save_format.SaveError:
        path.unlink()  # It cannot be searched, and the game cannot use it either.
        return False
    channel = path.stem.removeprefix("battle-")
    given = database.run_now(scores.given_by, person.user_id).get(channel, 0)
    # The overlay's part is packed again inside the rest. A donor's gifts are in the saved town.
    if not (
        given or any(_may_hold(part, person) for part in (data.partition(b"\n")[2], saved.schedule.stash))
    ):
        return False
    if path.suffix != ".save":
        path.unlink()  # A draft that a crash left.
        return False
    town = database.run_now(periods.open_channel, channel, catalog.hash, catalog.json)
    town.votes.pop(person.user_id, None)
    town.chronicle.donated = max(town.chronicle.donated - given, 0)
    battle = Battle(catalog, settings, channel, town, lambda: secrets.randbits(63))
    others = {hero.profile.user_id for hero in saved.heroes} - {person.user_id}
    if saved.town.periods == town.periods:
        for profile in database.run_now(players.load, others).values():
            if profile.hero_class in catalog.content.classes:
                battle.roster.join(profile)
    if not battle.roster.heroes:
        path.unlink()
        return False
    write_save(path, battle, saved.saved_at)
    return True


def _may_hold(packed: bytes, person: Person) -> bool:
    try:
        return bool(packed) and msgspec.msgpack.encode(person.user_id) in zlib.decompress(packed)
    except zlib.error:
        return True


def _report(person: Person, erased: Erased, restarts: bool, store: Path | None) -> str:
    lines = [
        f"{person} is forgotten: their hero, history, scores, links, votes and the wave logs they were in."
    ]
    if restarts:
        lines.append("They were in a saved battle, so the other heroes start that wave again, at no cost.")
    if erased.restarted:
        channels = ", ".join(f"#{channel}" for channel in erased.restarted)
        lines.append(f"Their channels that are live start their wave again, at no cost: {channels}.")
    if erased.was_banned:
        lines.append("Their ban or block went too, so they can join again unless Twitch stops them.")
    if erased.unpaid_logs:
        lines.append(f"Logs of waves that could not be paid yet still hold their id: {erased.unpaid_logs}.")
    if store is None:
        lines.append("Any backups of your database still hold them.")
    else:
        copies = [backups.folder_of(store)] if backups.listed(store) else []
        copies += sorted(store.parent.glob("damaged-*"))
        if copies:
            lines.append(
                "Backups are not changed. These may still hold them, and a restore brings them back:"
            )
            lines += [f"  {folder}" for folder in copies]
            lines.append("To be rid of that too, delete those folders and then run `chatkeep backup`.")
        else:
            lines.append("There are no backups that hold them.")
    lines.append("Exports, and the game's text logs, are not changed.")
    return "\n".join(lines)

"""An operator's review of held periods. Each function returns lines to print, or raises InputError."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime

from app.admin.plain_text import table
from app.admin.wave_report import WaveReport, total
from app.rewards.audit import AuditError, Replay
from app.rewards.provenance import catalog_of
from app.rules.payout import Reward
from app.rules.versions import RULES_VERSION, can_replay
from app.rules.wave_log import log_digest
from app.store.database import Database, StoreError
from app.store.queries import held_periods, periods
from app.store.queries.held_periods import HeldPeriod
from app.toml_files import InputError

_ID_SHOWN = 12
_MATCHES_SHOWN = 5
_STATES = {"sealed": "waiting for a worker", "paid": "already paid", "rejected": "already rejected"}


async def list_held(database: Database, channel: str | None) -> list[str]:
    if channel is not None:
        channel = channel.strip().lstrip("#").lower()
        if not (channel.isprintable() and await database.run(held_periods.has_channel, channel)):
            raise InputError(f"--channel: no channel named '{channel}' has played in this store.")
    cases = await database.run(held_periods.held, channel)
    if not cases:
        return ["No wave is held."]
    rows = ((c.id[:_ID_SHOWN], _sealed(c), c.channel, str(c.wave or "break"), c.reason) for c in cases)
    advice = "Read one with `chatkeep audit show ID`, then `release` or `reject` it."
    return [*table(("ID", "Sealed (UTC)", "Channel", "Wave", "Reason"), rows), advice]


async def show(database: Database, prefix: str) -> list[str]:
    case = await _find(database, prefix)
    lines = [f"{_title(case)}, sealed {_sealed(case)} UTC, id {case.id}"]
    lines += [f"{case.state.capitalize()}{f': {case.reason}' if case.reason else ''}.", ""]
    account, ending = None, []
    rewards: list[Reward] = []
    try:
        with _replaying():
            replay = await _replay_of(database, case)
            account = WaveReport(replay)
            rewards = replay.run(account.note)
    except AuditError as error:
        ending = [f"It cannot be replayed{' further' if account else ''}: {error}."]
    if account:
        lines += account.lines(rewards, await database.run(held_periods.names, case.channel))
    return lines + ending


async def release(database: Database, prefix: str) -> list[str]:
    """Pay what the replay yields, however implausible."""
    case = _still_held(await _find(database, prefix))
    try:
        with _replaying():
            replay = await _replay_of(database, case)
            rewards = replay.run()
    except AuditError as error:
        raise InputError(
            f"{_title(case)} cannot be released, since only a replay can tell what it pays: {error}. "
            "`chatkeep audit reject` takes it off the list."
        ) from None
    if not await database.run(held_periods.release, case.id, replay.content, rewards):
        raise _overtaken(case)
    return [f"{_title(case)} is released: {total(rewards)}."]


async def reject(database: Database, prefix: str) -> list[str]:
    case = _still_held(await _find(database, prefix))
    if not await database.run(held_periods.reject, case.id):
        raise _overtaken(case)
    return [f"{_title(case)} is rejected, and pays nothing."]


async def _find(database: Database, prefix: str) -> HeldPeriod:
    prefix = prefix.strip().lower()
    is_id = prefix and prefix.isprintable()
    cases = await database.run(held_periods.starting_with, prefix, _MATCHES_SHOWN) if is_id else []
    if not cases:
        raise InputError(f"No wave's id starts with '{prefix}'. `chatkeep audit` lists those that are held.")
    if len(cases) > 1:
        some = ", ".join(case.id for case in cases)
        raise InputError(f"Several ids start with '{prefix}', such as {some}. Give more of it.")
    return cases[0]


async def _replay_of(database: Database, case: HeldPeriod) -> Replay:
    row = await database.run(periods.find, case.id)
    if row is None or not row.log:
        raise AuditError("its log was pruned, or erased with a viewer who was forgotten")
    if not can_replay(row.rules_version):
        raise AuditError(f"it has rules version {row.rules_version}, and this Chatkeep has {RULES_VERSION}")
    if log_digest(row.log) != row.digest:
        raise AuditError("the log does not match the digest it was sealed with")
    return Replay(row.log, await catalog_of(database, row.log, row))


@contextlib.contextmanager
def _replaying() -> Iterator[None]:
    """A log that broke a worker's audit may break this one too."""
    try:
        yield
    except (AuditError, StoreError):
        raise
    except Exception as error:
        raise AuditError(f"the log broke the audit ({type(error).__name__})") from None


def _still_held(case: HeldPeriod) -> HeldPeriod:
    if case.state != "held":
        raise InputError(f"{_title(case)} is not held: it is {_STATES.get(case.state, case.state)}.")
    return case


def _overtaken(case: HeldPeriod) -> InputError:
    return InputError(f"{_title(case)} was decided by someone else just now, so this changed nothing.")


def _title(case: HeldPeriod) -> str:
    return f"Wave {case.wave} of {case.channel}" if case.wave else f"A break of {case.channel}"


def _sealed(case: HeldPeriod) -> str:
    return f"{datetime.fromtimestamp(case.sealed_at, UTC):%Y-%m-%d %H:%M}"

"""`chatkeep audit`: list, read, release and reject the waves that the audit held."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Context, Option

from app.admin.plain_text import printable
from app.cli.options import ConfigFile, DataDir
from app.config import default_data_dir, load_settings
from app.toml_files import InputError

if TYPE_CHECKING:
    from app.store.database import Database

commands = typer.Typer(rich_markup_mode=None, subcommand_metavar="[COMMAND ID]")
WaveId = Annotated[str, Argument(metavar="ID", help="An id from the list, or enough of its start.")]


def register(cli: typer.Typer) -> None:
    cli.add_typer(commands, name="audit")


@commands.callback(invoke_without_command=True)
def audit(
    context: Context,
    channel: Annotated[str | None, Option(help="List only this channel's.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """List the waves that the audit held. The game may be running."""
    context.obj = config, data_dir
    if context.invoked_subcommand is None:
        from app.admin import held_waves

        _print(lambda database: held_waves.list_held(database, channel), context, config, data_dir)
    elif channel is not None:
        raise InputError(f"--channel is for the list; `{context.invoked_subcommand}` takes an id alone.")


@commands.command()
def show(context: Context, wave: WaveId, config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """Replay a wave as a readable account."""
    from app.admin import held_waves

    _print(lambda database: held_waves.show(database, wave), context, config, data_dir)


@commands.command()
def release(context: Context, wave: WaveId, config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """Pay a held wave after all."""
    from app.admin import held_waves

    _print(lambda database: held_waves.release(database, wave), context, config, data_dir)


@commands.command()
def reject(context: Context, wave: WaveId, config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """Close a held wave for good, and pay nothing."""
    from app.admin import held_waves

    _print(lambda database: held_waves.reject(database, wave), context, config, data_dir)


def _print(
    work: Callable[["Database"], Coroutine[Any, Any, list[str]]],
    context: Context,
    config: Path | None,
    data_dir: Path | None,
) -> None:
    from app.store.database import StoreError

    # The options may also stand before the subcommand.
    outer_config, outer_data_dir = context.obj
    database = _open(config or outer_config, data_dir or outer_data_dir or default_data_dir())
    with contextlib.closing(database):
        try:
            lines = asyncio.run(work(database))
        except StoreError as error:
            raise InputError(printable(f"The store failed: {error}. It is safe to try again.")) from None
        except InputError as error:
            raise InputError(printable(str(error))) from None
    typer.echo("\n".join(map(printable, lines)))


def _open(config: Path | None, data_dir: Path) -> "Database":
    """It makes no file, and takes the game's lock only to back up and upgrade an earlier release's."""
    from app.admin.backup_restore import explained, file_of, require_progress
    from app.store.database import Database, store_url
    from app.store.maintenance.lock import locked
    from app.store.maintenance.startup import back_up_at_start

    settings = load_settings(config)
    store = file_of(settings, data_dir)
    health = require_progress(store) if store else None
    url = store_url(settings.server.database_url.get_secret_value(), data_dir)
    if store and health and health.state == "older":
        # Not `open_store`, which would prune the very logs that are to be read.
        with locked(data_dir, store), explained(f"The store at {store} cannot be upgraded"):
            back_up_at_start(store, health, settings.data.backups)
            return Database(url)
    return Database(url)

"""`chatkeep audit`: the waves that the audit held."""

import contextlib
from typing import Annotated

import typer
from typer import Option

from app.cli.options import ConfigFile, DataDir
from app.config import default_data_dir, load_settings

commands = typer.Typer(rich_markup_mode=None)


def register(cli: typer.Typer) -> None:
    cli.add_typer(commands, name="audit")


@commands.callback(invoke_without_command=True)
def audit(
    channel: Annotated[str | None, Option(help="List only this channel's.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """List the waves that the audit held, with its reasons."""
    database_url = load_settings(config).server.database_url.get_secret_value()
    from app.store import verdicts
    from app.store.database import Database, store_url

    with contextlib.closing(Database(store_url(database_url, data_dir or default_data_dir()))) as database:
        for case in database.run_now(verdicts.held, channel):
            typer.echo(f"{case.id}  {case.channel}  {case.wave}  {case.reason!r}")

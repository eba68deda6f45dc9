"""`backup`, `restore`, `export`, `forget`, `rename`, `move-store` and `doctor`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from app.cli.options import ConfigFile, DataDir, at_home, own_settings
from app.config import default_data_dir


def register(cli: typer.Typer) -> None:
    """Add the commands that look after the data folder."""
    for command in (doctor, backup, restore, export, forget, rename, move_store):
        cli.command()(command)


def doctor(config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """Check this PC and the settings, and say what to mend."""
    from app.admin.doctor import run_doctor

    raise typer.Exit(run_doctor(config, data_dir or default_data_dir(), typer.echo))


def backup(config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """Back up progress now. The game may be running."""
    settings = own_settings(config, data_dir)
    from app.admin.backup_restore import back_up

    typer.echo(back_up(settings, data_dir or default_data_dir()))


def restore(
    backup: Annotated[str | None, Argument(help="A number from the list, `latest`, or a file.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """List the backups, or go back to one."""
    settings, folder = own_settings(config, data_dir), data_dir or default_data_dir()
    from app.admin.backup_restore import go_back, list_backups

    typer.echo(list_backups(settings, folder) if backup is None else go_back(settings, folder, backup))


def export(
    file: Annotated[
        Path | None,
        Argument(callback=at_home, help="A new .json or .csv file. Default: one of each, in this folder."),
    ] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Write the players as JSON, or as CSV for a spreadsheet."""
    settings = own_settings(config, data_dir)
    from app.admin.backup_restore import export_to

    typer.echo(export_to(settings, data_dir or default_data_dir(), file))


def forget(
    user: Annotated[str, Argument(help="A Twitch login, name or id; id:42 means the id alone.")],
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Remove a viewer and all their progress. On one PC, close the game first."""
    settings = own_settings(config, data_dir)
    from app.admin.forget import forget_viewer

    typer.echo(forget_viewer(settings, data_dir or default_data_dir(), user))


def rename(
    old: Annotated[str, Argument(help="The channel's name when it last played.")],
    new: Annotated[str, Argument(help="Its name on Twitch now.")],
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Give a renamed channel its progress, if the game has not. Close the game first."""
    settings = own_settings(config, data_dir)
    from app.admin.rename import rename_channel

    typer.echo(rename_channel(settings, data_dir or default_data_dir(), old, new))


def move_store(
    keep_town: Annotated[
        Literal["local", "hosted"] | None, Option(help="Which town stays, if a channel has played in both.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check and report, and change nothing.")] = False,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Add the data folder's store to the PostgreSQL at server.database_url."""
    settings, folder = own_settings(config, data_dir), data_dir or default_data_dir()
    from app.admin.move_store import move_store as move

    typer.echo(move(settings, folder, kept_town=keep_town, dry_run=dry_run))

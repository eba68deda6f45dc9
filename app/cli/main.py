"""The `chatkeep` command. Each subcommand imports its own parts, so the service process loads no numpy."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Annotated

import truststore
import typer
from typer import Option

from app.cli import audit, data_commands
from app.cli import hosted_commands as hosting_commands
from app.cli.options import (
    ConfigFile,
    Dashboard,
    DataDir,
    Headless,
    Screenshot,
    Seconds,
    at_home,
    own_settings,
    sources_with,
)
from app.cli.simulation import simulate
from app.config import default_data_dir
from app.runtime import console
from app.toml_files import InputError
from app.version import VERSION

cli = typer.Typer(
    help="Chat defends the keep. With no command, `run`.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
extension = typer.Typer(help="The Twitch Extension.", no_args_is_help=True, rich_markup_mode=None)
cli.add_typer(extension, name="extension")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"Chatkeep {VERSION}")
        raise typer.Exit


@cli.callback()
def _before_any(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@cli.command()
def run(
    channel: Annotated[str | None, Option(help="The Twitch channel whose chat plays.")] = None,
    port: Annotated[int | None, Option(help="The HTTP port; 0 takes any free one.")] = None,
    headless: Headless = False,
    viewers: Annotated[
        int | None, Option(min=0, max=20_000, help="Add simulated viewers; nothing is saved.")
    ] = None,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
    dashboard: Dashboard = False,
) -> None:
    """Play on this PC. With no channel, a demo with simulated viewers."""
    sources = sources_with(config, data_dir, twitch={"channel": channel}, server={"port": port})
    settings = sources.load()
    from app.admin.dashboard_upkeep import DashboardUpkeep
    from app.runtime.local.play import play

    with console.logging_to(console.print_line):
        code = play(
            settings,
            sources.data_dir,
            viewers=viewers,
            headless=headless,
            seconds=seconds,
            screenshot=screenshot,
            dashboard=dashboard,
            sources=sources,
            upkeep=DashboardUpkeep(sources.data_dir),
        )
    raise typer.Exit(code)


@cli.command()
def login(
    client_id: Annotated[str | None, Option(help="Your Twitch application's client id.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Log in to Twitch, so that the game can answer in chat."""
    settings = sources_with(config, data_dir, twitch={"client_id": client_id}).load()
    from chat_bot.twitch.auth.login import LoginError
    from chat_bot.twitch.auth.login import login as device_login

    try:
        name = asyncio.run(device_login(settings, data_dir or default_data_dir(), typer.echo))
    except LoginError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
    typer.echo(f"Logged in as {name}.")


cli.command()(simulate)


@extension.command()
def build(
    server: Annotated[str, Option(help="The https:// address at which viewers reach the game.")],
    output: Annotated[Path, Option(dir_okay=False, callback=at_home, help="The zip to write.")] = Path(
        "chatkeep-extension.zip"
    ),
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Write the zip to upload to Twitch, and print what to enter there."""
    settings = own_settings(config, data_dir)
    from app.admin.extension_build import build_extension

    typer.echo(build_extension(settings, server, output))


data_commands.register(cli)
audit.register(cli)
hosting_commands.register(cli)


def main() -> None:
    # Before aiohttp is imported, since that is when it makes its TLS context.
    truststore.inject_into_ssl()
    console.use_utf8()
    # The arrays are small, and a pool of math threads would only take cores from the stream.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
        arguments = ["run", *arguments]
    try:
        cli(arguments, prog_name="chatkeep")
    except InputError as error:
        typer.echo(error, err=True)
        sys.exit(2)

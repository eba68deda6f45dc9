"""`server`, `worker`, `overlay` and `keys`. Each imports its own parts, so a server loads no OpenGL."""

from typing import Annotated

import typer
from typer import Argument, Option

from app.cli.options import (
    ConfigFile,
    Dashboard,
    DataDir,
    Headless,
    Screenshot,
    Seconds,
    settings_with,
    sources_with,
)
from app.config import load_settings
from app.runtime import console

Address = Annotated[str | None, Option("--host", help="The address to listen on; 0.0.0.0 is every one.")]


def register(cli: typer.Typer) -> None:
    for command in (server, worker, overlay):
        cli.command()(command)
    keys = typer.Typer(
        help="The keys of a hosted service's overlays.", no_args_is_help=True, rich_markup_mode=None
    )
    for name, action in (("issue", issue_key), ("list", list_keys), ("revoke", revoke_key)):
        keys.command(name)(action)
    cli.add_typer(keys, name="keys")


def server(
    host: Address = None,
    port: Annotated[int | None, Option(help="The HTTP port; 0 takes any free one.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Host many channels. Run any number, on one Redis and one PostgreSQL."""
    settings = settings_with(config, server={"host": host, "port": port})
    from app.runtime.hosted.readiness import run_until_signalled
    from app.runtime.hosted.server import serve

    run_until_signalled(lambda stop: serve(settings, stop))


def worker(
    host: Address = None,
    port: Annotated[int | None, Option(min=0, max=65535, help="Serve /readyz and /metrics here.")] = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Audit and pay a hosted service's waves. Run any number."""
    settings = settings_with(config, server={"host": host})
    from app.runtime.hosted.readiness import run_until_signalled
    from app.runtime.hosted.worker import work

    run_until_signalled(lambda stop: work(settings, port, stop))


def overlay(
    server: Annotated[
        list[str] | None,
        Option(help="The host's address. Repeat it to name spare ones. Left out, it is asked for once."),
    ] = None,
    key: Annotated[str | None, Option(help="Your channel's key. Left out, it is asked for once.")] = None,
    headless: Headless = False,
    seconds: Seconds = None,
    screenshot: Screenshot = None,
    config: ConfigFile = None,
    data_dir: DataDir = None,
    dashboard: Dashboard = False,
) -> None:
    """Play your channel on a hosted server."""
    sources = sources_with(config, data_dir, overlay={"key": key})
    settings = sources.load()
    from app.runtime.hosted.overlay import play_hosted
    from app.runtime.local.overlay_runner import OverlayRunner

    runner = OverlayRunner(headless, seconds, screenshot)
    with console.logging_to(console.print_line):
        code = play_hosted(
            settings, sources.data_dir, server or [], runner, dashboard=dashboard, sources=sources
        )
    raise typer.Exit(code)


def issue_key(
    channel: Annotated[str, Argument(help="The Twitch channel that the key is good for.")],
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Make a key for one channel, and print it once."""
    settings = load_settings(config)
    from app.admin import overlay_keys

    key, issued = overlay_keys.issue(settings, channel)
    typer.echo(f"Key {issued.id}, for #{issued.channel}. It cannot be shown again:", err=True)
    typer.echo(key)


def list_keys(config: ConfigFile = None, data_dir: DataDir = None) -> None:
    """List the keys in force, by id."""
    settings = load_settings(config)
    from app.admin import overlay_keys

    typer.echo(overlay_keys.listing(settings))


def revoke_key(
    which: Annotated[str, Argument(help="A key's id, or a channel for all its keys.")],
    config: ConfigFile = None,
    data_dir: DataDir = None,
) -> None:
    """Revoke a key. Its overlay is cut off within seconds, and the channel's progress stays."""
    settings = load_settings(config)
    from app.admin import overlay_keys

    typer.echo(overlay_keys.revoke(settings, which))

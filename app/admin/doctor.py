"""`chatkeep doctor`: check what the game needs, mend nothing, and say how to mend each fault."""

import asyncio
import contextlib
import errno
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

import aiohttp

from app.admin.backup_restore import file_of
from app.config import OverlaySettings, Settings
from app.content.loader import load_catalog
from app.outward import cause_of_failure, client_session
from app.rewards.relay import Relay, RelayError
from app.runtime.settings.sources import SettingSources, with_own_folders
from app.runtime.sprites import check_sprites, warn_of_missing_art
from app.runtime.wiring import parser_for
from app.store.database import NEWER, StoreError, cause_of, probe
from app.store.maintenance import backups
from app.store.maintenance.health import examine
from app.store.maintenance.lock import InUseError, locked
from app.toml_files import InputError, typed_path
from chat_bot.twitch.auth import tokens

WINDOW_SECONDS, _TWITCH_SECONDS = 60, 10
_LEAST_FREE_MEGABYTES = 100
_WINDOWS_PORT_TAKEN = 10048
_DRIVER = "Install the newest driver for your graphics card. Without a screen, play with --headless."
_LOG_IN = "Run `chatkeep login`. Until then the game reads chat as a guest, and cannot answer."


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "MEND"]
    text: str


def run_doctor(config: Path | None, data_dir: Path, say: Callable[[str], None]) -> int:
    """Returns the exit code."""
    faults = []

    def report(subject: str, finding: Finding) -> None:
        say(f"{finding.verdict:<5} {subject:<9} " + finding.text.replace("\n", "\n" + " " * 16))
        if finding.verdict == "MEND":
            faults.append(subject)

    settings, finding = check_settings(SettingSources(data_dir, config))
    report("Settings", finding)
    if settings is None:
        report("OpenGL", check_window(OverlaySettings()))
    else:
        settings = with_own_folders(settings, data_dir)
        report("Content", check_content(settings))
        if settings.overlay.sprites:
            report("Sprites", check_sprite_folder(settings.overlay))
        report("OpenGL", check_window(settings.overlay.model_copy(update={"sprites": ""})))
        report("Port", asyncio.run(check_port(settings, running=_is_running(settings, data_dir))))
        report("Store", check_store(settings, data_dir))
        report("Redis", asyncio.run(check_redis(settings)))
        report("Login", asyncio.run(check_login(settings, data_dir)))
    say(f"To mend: {', '.join(faults)}." if faults else "Nothing needs mending.")
    return 2 if {"Settings", "Content", "Sprites"} & set(faults) else int(bool(faults))


def check_settings(sources: SettingSources) -> tuple[Settings | None, Finding]:
    notes: list[str] = []
    try:
        settings = sources.load(warn=notes.append)
        _check_command_words(settings)
    except InputError as error:
        return None, Finding("MEND", f"{error}\nMend that, then run the doctor again for the rest.")
    file = sources.file or Path("config.toml")
    return settings, _sound(f"Read {file}." if file.is_file() else "No file; the defaults hold.", notes)


def _sound(text: str, notes: list[str]) -> Finding:
    return Finding("note" if notes else "ok", "\n".join([text, *notes]))


def _check_command_words(settings: Settings) -> None:
    """Raises InputError. Only the parser knows which words are commands."""
    catalog = load_catalog()
    for each in (settings, *map(settings.for_hosted, settings.hosting.chat)):
        parser_for(catalog, each)


def check_sprite_folder(overlay: OverlaySettings) -> Finding:
    try:
        check_sprites(overlay)
    except InputError as error:
        return Finding("MEND", f"{error}\nMend that, or empty overlay.sprites.")
    return Finding("ok", "Every picture can be used.")


def check_content(settings: Settings) -> Finding:
    notes: list[str] = []
    folder = typed_path(settings.content.folder) if settings.content.folder else None
    try:
        catalog = load_catalog(folder, warn=notes.append)
    except InputError as error:
        return Finding("MEND", f"{error}\nMend that, or empty content.folder to play the built-in game.")
    with contextlib.suppress(InputError):  # A bad sprite folder has its own finding.
        warn_of_missing_art(catalog, notes.append, settings.overlay.sprites)
    content = catalog.content
    return _sound(f"{len(content.classes)} classes and {len(content.monsters)} monsters.", notes)


def check_window(overlay: OverlaySettings) -> Finding:
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", "app.admin.doctor_window"],
            input=overlay.model_copy(update={"sound": False}).model_dump_json().encode(),
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
            capture_output=True,
            timeout=WINDOW_SECONDS,
            check=True,
        )
        verdict = json.loads(child.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        return Finding("MEND", f"Opening a window hung.\n{_DRIVER}")
    except (subprocess.CalledProcessError, OSError, ValueError, IndexError):
        return Finding("MEND", f"Opening a window crashed.\n{_DRIVER}")
    if "sprites" in verdict:
        return Finding("MEND", f"{verdict['sprites']}\nMend that, or empty overlay.sprites.")
    if "graphics" in verdict:
        return Finding("MEND", f"No window can be opened: {verdict['graphics']}.\n{_DRIVER}")
    return Finding("ok", "A window opens with OpenGL 3.3.")


async def check_port(settings: Settings, *, running: bool) -> Finding:
    host, port = settings.server.host, settings.server.port
    try:
        server = await asyncio.get_running_loop().create_server(asyncio.Protocol, host, port)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) not in (errno.EADDRINUSE, _WINDOWS_PORT_TAKEN):
            advice = 'Set server.host to "127.0.0.1", and server.port to another number, such as 8738.'
            return Finding("MEND", f"The game cannot listen on {host}:{port}.\n{advice}")
        if running:
            return Finding("note", f"Port {port} is in use, as it should be while Chatkeep is running.")
        advice = "Close the program that has it, which may be a Chatkeep demo, or change server.port."
        return Finding("MEND", f"Port {port} is in use.\n{advice}")
    server.close()
    await server.wait_closed()
    return Finding("ok", f"Port {port} is free." if port else "Any free port will be taken.")


def check_store(settings: Settings, data_dir: Path) -> Finding:
    store = file_of(settings, data_dir)
    for folder in {data_dir, store.parent if store else data_dir}:
        if trouble := _folder_trouble(folder):
            return Finding("MEND", trouble)
    if store is None:
        try:
            probe(settings.server.database_url.get_secret_value())
        except StoreError as error:
            return Finding("MEND", f"server.database_url: {error}.\nMend it, or empty it to use a file.")
        return Finding("ok", "The database at server.database_url answers.")
    if store.parent != data_dir and not store.parent.is_dir():
        return Finding("MEND", f"server.database_url: there is no folder at {store.parent}.\nMake it.")
    try:
        return _check_file(store)
    except backups.FILE_TROUBLE as error:
        return Finding("MEND", f"{store} cannot be opened: {cause_of(error)}.")


def _check_file(store: Path) -> Finding:
    health, backup = examine(store), backups.newest_good(store)
    newest = (
        f"The newest good backup is from {backup.made:%Y-%m-%d %H:%M}."
        if backup
        else "There is no good backup."
    )
    if health.state == "newer":
        return Finding("MEND", f"{store}: {NEWER}.")
    if health.is_good:
        return Finding("ok", f"{store} is sound. Players: {health.players}.\n{newest}")
    if backup:
        fault = "gone" if health.state == "missing" else "damaged"
        return Finding("MEND", f"{store} is {fault}. {newest}\nRun `chatkeep restore latest`.")
    if health.state == "damaged":
        return Finding(
            "MEND", f"{store} is damaged. {newest}\nThe next start sets it aside, and begins afresh."
        )
    return Finding("ok", f"No progress yet. It will be kept in {store}.")


def _folder_trouble(folder: Path) -> str:
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        # Not tempfile's own: on Windows it retries for ever in a folder that refuses writing.
        trial = existing / f"chatkeep-doctor-{os.getpid()}"
        trial.touch()
        trial.unlink()
        free = shutil.disk_usage(existing).free // 1_000_000
    except (OSError, StopIteration):
        return f"Nothing can be written in {folder}.\nChoose another folder with --data-dir."
    if free < _LEAST_FREE_MEGABYTES:
        return f"The disk of {folder} has only {free} MB free.\nMake some room on it."
    return ""


def _is_running(settings: Settings, data_dir: Path) -> bool:
    try:
        if any(data_dir.glob("*.lock")):
            with locked(data_dir, file_of(settings, data_dir), wait=False):
                pass
    except InputError as error:
        return isinstance(error, InUseError)
    return False


async def check_redis(settings: Settings) -> Finding:
    if not (url := settings.server.redis_url.get_secret_value()):
        return Finding("ok", "The built-in one is used, so there is nothing to install.")
    advice = "Mend Redis or the address, or empty server.redis_url to use the built-in one."
    try:
        relay = Relay(url)
    except InputError as error:
        return Finding("MEND", f"{error}\n{advice}")
    try:
        await relay.probe()
    except RelayError as error:
        return Finding("MEND", f"The Redis at server.redis_url cannot be used: {error}.\n{advice}")
    finally:
        await relay.close()
    return Finding("ok", "The Redis at server.redis_url answers.")


async def check_login(settings: Settings, data_dir: Path) -> Finding:
    """It only validates: a refresh token works once, and a running game may be holding it."""
    credentials = tokens.load_credentials(data_dir)
    if credentials is None:
        if tokens.TokenStore(data_dir).damaged():
            return Finding("MEND", f"{data_dir / tokens.FILE_NAME} cannot be read.\n{_LOG_IN}")
        return Finding("ok", "None, so chat is read as a guest. For answers in chat, run `chatkeep login`.")
    from chat_bot.twitch.auth.oauth import SCOPES

    try:
        async with (
            client_session(_TWITCH_SECONDS) as session,
            session.get(
                f"{settings.twitch.auth_url}oauth2/validate",
                headers={"Authorization": f"OAuth {credentials.access_token}"},
                allow_redirects=False,
            ) as response,
        ):
            if response.status == 401:
                return Finding(
                    "note",
                    f"The login of {credentials.login} needs renewing, as it does after a few hours' rest.\n"
                    "The game renews it as it starts. If it then says that it cannot, run `chatkeep login`.",
                )
            response.raise_for_status()
            scopes = set((await response.json())["scopes"] or ())
    except (aiohttp.ClientError, OSError, ValueError, LookupError, TypeError) as error:
        advice = cause_of_failure(error)
        return Finding("MEND", f"Twitch did not answer, so the login could not be checked.\n{advice}")
    if not scopes >= set(SCOPES):
        return Finding("MEND", f"The login of {credentials.login} may not read and write chat.\n{_LOG_IN}")
    return Finding("ok", f"Twitch accepts the login of {credentials.login}.")

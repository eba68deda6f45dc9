"""`chatkeep overlay`: the window and the simulation on a streamer's PC, against a hosted server."""

import contextlib
import dataclasses
import getpass
import itertools
import logging
import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from aiohttp import WSServerHandshakeError
from yarl import URL

from app.config import Settings
from app.outward import cause_of_failure, is_this_pc
from app.protocol import OVERLAY_ROUTE, PROTOCOL_VERSION, VERSION_HEADER
from app.runtime import desktop, signals
from app.runtime.control.remote import RemoteControl
from app.runtime.hosted.key_format import channel_of_key
from app.runtime.hosted.own_pc.services import serving
from app.runtime.local.overlay_runner import OverlayRunner
from app.runtime.local.remembered_picture import with_default_layout
from app.runtime.local.saved_answers import (
    amend,
    forget_key,
    last_server,
    recall_key,
    remember_key,
    write_control_shortcut,
)
from app.runtime.local.second_launch import noted_as_running, opened_the_running_game
from app.runtime.settings.sources import SettingSources
from app.toml_files import InputError
from overlay.link import MasterLink

logger = logging.getLogger(__name__)
# By then a dead server's lease has lapsed, and another can take the channel.
_GIVE_UP_AFTER_MS = 4000


def play_hosted(
    settings: Settings,
    data_dir: Path,
    servers: Sequence[str],
    runner: OverlayRunner,
    *,
    dashboard: bool = False,
    sources: SettingSources | None = None,
) -> int:
    """Returns the exit code. Raises InputError."""
    if dashboard and opened_the_running_game(settings, data_dir):
        return 0
    addresses = [server_address(typed) for typed in servers or [_own_server(data_dir)]]
    key = key_for(settings, data_dir, addresses[0])
    stop = threading.Event()
    signals.stop_on(stop, ctrl_c=True)
    link = MasterLink(
        "",
        key,
        stop,
        drawn=not runner.headless,
        house_rules=settings.orders.hooks,
        dead_after_ms=_GIVE_UP_AFTER_MS,
    )
    caller = _Caller(link, addresses, key, data_dir, stop)
    if not runner.headless:
        # Imported here, so that an overlay with no window loads no imaging library.
        from app.runtime.hosted.served_art import fetch_sprites

        runner = dataclasses.replace(runner, served=fetch_sprites(addresses))
    with contextlib.ExitStack() as stack:
        sources = sources or SettingSources(data_dir, fixed=settings)
        overlay_url = f"{addresses[0]}/overlay?channel={channel_of_key(key)}"
        caller.pc_page_port = stack.enter_context(serving(sources, settings, caller.remote, key, overlay_url))
        if dashboard:
            caller.on_shortcut = partial(_open, stack.enter_context(noted_as_running(settings, data_dir)))
        code = runner.run(
            with_default_layout(settings, data_dir), link, stop, None, caller.remote.call_layout
        )
    if caller.turned_away:
        raise InputError(caller.turned_away)
    return code


def _open(note_running: Callable[[str, Path | None], None], channel: str, shortcut: Path) -> None:
    note_running(channel, shortcut)
    threading.Thread(target=desktop.show, args=(shortcut,), daemon=True).start()


def _own_server(data_dir: Path) -> str:
    if address := last_server(data_dir):
        return address
    if sys.stdin and sys.stdin.isatty():
        return input("Paste the address that your host gave you, and press Enter: ")
    raise InputError("This needs the address that your host gave you. Give it with --server.")


def server_address(typed: str) -> str:
    try:
        url = URL(typed.strip() if "://" in typed else f"https://{typed.strip()}")
        scheme = {"https": "https", "wss": "https", "http": "http", "ws": "http"}[url.scheme]
        if not url.host or url.user or url.password or " " in url.host:
            raise ValueError
    except (ValueError, KeyError):
        raise InputError("--server: write the address that your host gave you, as https://NAME.") from None
    if scheme == "http" and not is_this_pc(url.host):
        logger.warning("%s is not an https:// address, so others on the way can read your key.", url.host)
    return str(url.with_scheme(scheme).with_path(url.path)).rstrip("/")


def key_for(settings: Settings, data_dir: Path, address: str) -> str:
    key = settings.overlay.key.get_secret_value().strip() or recall_key(data_dir, address)
    if not key and sys.stdin and sys.stdin.isatty():
        key = getpass.getpass("Paste your channel's key, and press Enter. Nothing shows as you paste: ")
    if not key:
        raise InputError("This needs your channel's key from your host. Give it with --key or overlay.key.")
    if channel_of_key(key := key.strip()) is None:
        raise InputError(
            "That is not a whole key. Copy all of it: it starts with ck_ and your channel's name."
        )
    return key


class _Caller:
    """Tries each server in turn, and tells the streamer once about each thing that goes wrong."""

    def __init__(
        self, link: MasterLink, addresses: list[str], key: str, data_dir: Path, stop: threading.Event
    ) -> None:
        self.turned_away, self.pc_page_port = "", 0
        self.on_shortcut: Callable[[str, Path], None] = lambda *_: None
        self.remote = RemoteControl(addresses[0], key)
        self._link, self._key, self._data_dir, self._stop = link, key, data_dir, stop
        self._channel = channel_of_key(key)
        self._home = addresses[0]
        self._addresses = itertools.cycle(addresses)
        self._told: set[str] = set()  # since the link was last up
        self._has_played = False
        link.on_linked, link.on_unlinked = self._linked, self._unlinked
        self._turn_to_next()

    def _turn_to_next(self) -> None:
        self._address = self.remote.address = next(self._addresses)
        self._link.url = self._address + OVERLAY_ROUTE.format(login=self._channel)

    def _linked(self) -> None:
        self._told.clear()
        self._tell(logging.INFO, f"Playing #{self._channel} on {self._address}.")
        if not self._has_played:
            self._has_played = True
            logger.info("Your viewers' page: %s/play?channel=%s", self._address, self._channel)
            with contextlib.suppress(OSError):
                remember_key(self._data_dir, self._home, self._key)
                shortcut = write_control_shortcut(self._data_dir, self._address, self._key, self.pc_page_port)
                logger.info("Your dashboard, to keep off stream: open %s", shortcut)
                self.on_shortcut(self._channel or "", shortcut)
                amend(self._data_dir, pc_page_port=self.pc_page_port)

    def _unlinked(self, error: Exception | None) -> None:
        status = error.status if isinstance(error, WSServerHandshakeError) else 0
        theirs = (getattr(error, "headers", None) or {}).get(VERSION_HEADER, "")
        if status == 401:
            with contextlib.suppress(OSError):
                forget_key(self._data_dir, self._key)
            self._give_up(
                "The server refuses your key: it is mistyped or revoked. Ask your host for a new one."
            )
        elif status == 409 and theirs.isdecimal():
            cure = (
                "Update Chatkeep" if int(theirs) > PROTOCOL_VERSION else "Ask your host to update the server"
            )
            self._give_up(
                f"The server speaks protocol {theirs}, and this Chatkeep {PROTOCOL_VERSION}. {cure}."
            )
        # In mid-stream, a 404 is more likely a proxy's passing trouble.
        elif status == 404 and not self._has_played:
            self._give_up(f"{self._address} does not host #{self._channel}. Check the address and the key.")
        elif status == 409:
            self._tell(
                logging.WARNING,
                f"Another overlay is playing #{self._channel}. This one waits for it to close.",
            )
        else:
            cause = f" {cause_of_failure(error)}" if error else ""
            self._tell(
                logging.WARNING,
                f"The server does not answer.{cause} Progress is safe, and Chatkeep keeps trying.",
            )
        self._turn_to_next()

    def _give_up(self, reason: str) -> None:
        self.turned_away = reason
        self._stop.set()

    def _tell(self, level: int, text: str) -> None:
        if text not in self._told and not self._stop.is_set():
            self._told.add(text)
            logger.log(level, "%s", text)

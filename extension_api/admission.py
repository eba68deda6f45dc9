"""Which pages may watch, when there is not room for all."""

import ipaddress
import logging
from enum import Enum
from typing import Protocol

from aiohttp import web

from extension_api.errors import ApiError

logger = logging.getLogger(__name__)
MOST_OWN_SOURCES = 8
MOST_FAR_SOURCES_A_CHANNEL = 2
_MOST_UNPLACED = 2000
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "CF-Connecting-IP")


class Claim(Enum):
    WATCHER = "watcher"
    LINKING = "linking"  # it shows a code, which anyone can ask for
    PLAYER = "player"
    FAR_SOURCE = "far source"  # it says that it is a Browser Source, which anyone can say
    OWN_SOURCE = "own source"  # and it came through no tunnel


# Whose place each may take, in the order in which they give way.
_OUTRANKS = {
    Claim.WATCHER: (),
    Claim.LINKING: (Claim.WATCHER,),
    Claim.PLAYER: (Claim.WATCHER, Claim.LINKING),
    Claim.FAR_SOURCE: (Claim.WATCHER, Claim.LINKING, Claim.PLAYER),
}


class Page(Protocol):
    def turn_away(self, why: ApiError) -> None: ...
    def cut_off(self) -> None: ...


def _is_private(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_private
    except ValueError:
        return False


def is_direct(request: web.Request) -> bool:
    """From the streamer's own network. A tunnel's peer is local too, but it names its host or its client."""
    try:
        host = request.url.host
    except ValueError:
        return False
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    return _is_private(request.remote) and _is_private(host) and not proxied


def _no_room(claim: Claim) -> ApiError:
    advice = " Players get in first." if claim is Claim.WATCHER else ""
    message = f"Too many pages are open.{advice} This one keeps trying, and chat commands still work."
    return ApiError(429, "too_many_sockets", message)


class Admission:
    """`connections` is how many the process has files for. Some stay free for overlays and requests."""

    def __init__(self, most_pages: int, connections: int) -> None:
        self._most_pages = min(most_pages, connections * 2 // 3)
        self._most_sockets = min(self._most_pages + _MOST_UNPLACED, connections * 7 // 8)
        if self._most_pages < most_pages:
            logger.warning(
                "This system's limit on open files (ulimit -n) leaves room for %d pages, not %d.",
                self._most_pages,
                most_pages,
            )
        # Each in order of arrival, and with its channel. Under None, those that are yet to say who they are.
        self._pages: dict[Claim | None, dict[Page, object]] = {claim: {} for claim in (None, *Claim)}
        self._warned = False

    def arrive(self, page: Page) -> None:
        unplaced = self._pages[None]
        if unplaced and sum(map(len, self._pages.values())) >= self._most_sockets:
            oldest = next(iter(unplaced))
            del unplaced[oldest]
            oldest.cut_off()
        unplaced[page] = None

    def place(self, page: Page, claim: Claim, channel: object) -> None:
        """Call it again when the claim changes. Raises ApiError."""
        self.leave(page)
        claim = self._granted(claim, channel)
        counted = sum(len(self._pages[each]) for each in _OUTRANKS)
        if claim is not Claim.OWN_SOURCE and counted >= self._most_pages:
            self._warn()
            weaker = next((each for each in _OUTRANKS[claim] if self._pages[each]), None)
            if weaker is None:
                self._pages[None][page] = None
                raise _no_room(claim)
            newest, _ = self._pages[weaker].popitem()
            self._pages[None][newest] = None
            newest.turn_away(_no_room(weaker))
        self._pages[claim][page] = channel

    def leave(self, page: Page) -> None:
        for pages in self._pages.values():
            pages.pop(page, None)

    def _granted(self, claim: Claim, channel: object) -> Claim:
        if claim is Claim.OWN_SOURCE and len(self._pages[claim]) >= MOST_OWN_SOURCES:
            claim = Claim.FAR_SOURCE
        if claim is Claim.FAR_SOURCE and (
            [*self._pages[claim].values()].count(channel) >= MOST_FAR_SOURCES_A_CHANNEL
        ):
            return Claim.WATCHER
        return claim

    def _warn(self) -> None:
        if not self._warned:
            logger.warning(
                "%d pages are open, so more must wait; players go first. See server.max_pages.",
                self._most_pages,
            )
        self._warned = True

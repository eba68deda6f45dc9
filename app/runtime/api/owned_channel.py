"""A battle that this server owns, as any server's viewers and this server's overlay reach it."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from pydantic import BaseModel

from app.cluster import messages
from app.cluster.metrics import ServerMetrics
from app.cluster.owned_battle import AttachedOverlay, OwnedBattle
from app.cluster.rpc import RefusedError, Rpc
from app.rules.commands import COMMAND
from app.rules.viewer import CommandOutcome
from app.runtime.api.local_channel import LocalChannel
from extension_api import models
from extension_api.commands import CommandGate
from extension_api.errors import ApiError
from extension_api.game import Send, Stamp
from extension_api.identity import Identity

WATCH_LASTS_SECONDS = 6
_HEARTBEAT_EVERY_SECONDS = 1


def _text(model: BaseModel | None) -> str:
    return model.model_dump_json(by_alias=False) if model else ""


class OwnedChannel:
    def __init__(self, owned_battle: OwnedBattle, rpc: Rpc) -> None:
        self.owned_battle = owned_battle
        self._channel = owned_battle.host.channel
        self._local_channel = LocalChannel(owned_battle.host, "", lambda: None)
        self._rpc = rpc
        self._gate = CommandGate()
        self._watches: dict[str, tuple[float, list[str]]] = {}  # by server: until when, and for whom
        self._stamps: dict[str, Hashable] = {}
        self._roster = messages.View(self._channel, b"", is_cast=True, cast=0)
        self._last_heartbeat: tuple[float, messages.Heartbeat | None] = 0, None
        owned_battle.on_beat = self._heartbeat

    async def answer(self, query: messages.Query) -> str:
        """Raises RefusedError."""
        local_channel = self._local_channel
        try:
            match query:
                case messages.Watch():
                    self._watch(query)
                case messages.SubmitCommand(viewer, command):
                    # Here too, since a viewer's repeat or flood may come through another server.
                    body = models.CommandBody(id=viewer.ticket, command=COMMAND.validate_json(command))
                    await self._gate.submit(
                        local_channel, Identity(local_channel, "player", viewer).player(), body
                    )
                case messages.GetHero(user_id):
                    return await local_channel.hero_json(user_id)
                case messages.GetRoster():
                    return _text(await local_channel.roster())
                case messages.OfferLink():
                    return _text(await local_channel.offer_link())
                case messages.IsPending(token):
                    return "yes" * await local_channel.link_is_pending(token)
                case messages.ForgetLink(token):
                    await local_channel.forget_link(token)
        except ApiError as error:
            raise RefusedError(error.status, error.code, error.message) from None
        return ""

    def show(self, view: bytes, *, is_roster: bool) -> None:
        note = messages.View(self._channel, view, is_roster, self._roster.cast + is_roster)
        if is_roster:
            self._roster = note
        self._rpc.tell(self._watches, note)

    def tell(self, outcome: CommandOutcome) -> None:
        self._rpc.tell(self._watches, messages.OutcomeNews(self._channel, outcome))

    def _watch(self, watch: messages.Watch) -> None:
        is_new = watch.fresh or watch.server not in self._watches
        self._watches[watch.server] = time.monotonic() + WATCH_LASTS_SECONDS, watch.viewers
        self._local_channel.listen(self)
        if is_new:
            self._last_heartbeat = 0, None
            self._heartbeat()
            if self._roster.data:
                self._rpc.tell([watch.server], self._roster)

    def _heartbeat(self) -> None:
        now, local_channel = time.monotonic(), self._local_channel
        self._watches = {server: watch for server, watch in self._watches.items() if watch[0] > now}
        if not self._watches:
            self._roster = messages.View(self._channel, b"", is_cast=True, cast=self._roster.cast)
            local_channel.listen(None)
            return
        before = self._stamps
        self._stamps = {
            user: local_channel.hero_stamp(user) for _, users in self._watches.values() for user in users
        }
        changed = [user for user, stamp in self._stamps.items() if before.get(user, self) != stamp]
        vitals = {
            user: new.vitals
            for user in changed
            if isinstance(new := self._stamps[user], Stamp)
            and isinstance(old := before.get(user), Stamp)
            and new.rest == old.rest
        }
        fence = self.owned_battle.store.fence
        heartbeat = messages.Heartbeat(
            self._channel, fence, local_channel.is_online(), local_channel.link_changes(), changed, vitals
        )
        if (
            changed
            or heartbeat != self._last_heartbeat[1]
            or now - self._last_heartbeat[0] >= _HEARTBEAT_EVERY_SECONDS
        ):
            self._last_heartbeat = now, heartbeat
            self._rpc.tell(self._watches, heartbeat)


@dataclass(frozen=True)
class OverlayEndpoint:
    """The `Master` of one overlay's link."""

    owned_battle: OwnedBattle
    key_hash: str
    instance: str
    metrics: ServerMetrics
    cpu_share: float = 0.25

    def attach(self, send: Send, hang_up: Callable[[], object]) -> None:
        self.owned_battle.attach_overlay(AttachedOverlay(self.key_hash, self.instance, send, hang_up))

    def detach(self, send: Send) -> None:
        self.owned_battle.detach_overlay(send)

    def receive(self, data: bytes) -> None:
        began = time.perf_counter()
        self.owned_battle.receive(data)
        self.metrics.batch_seconds.observe(time.perf_counter() - began)

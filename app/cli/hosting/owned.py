"""A battle that this server owns, as any server's viewers and this server's overlay reach it."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from pydantic import BaseModel

from app.cli.gateway import HostGateway
from app.hosting import notes
from app.hosting.exchange import Exchange, RefusedError
from app.hosting.metrics import ServerMetrics
from app.hosting.tenure import Seated, Tenure
from app.rules.commands import COMMAND
from app.rules.viewer import Outcome
from extension_api import models
from extension_api.commands import CommandGate
from extension_api.errors import ApiError
from extension_api.game import Send
from extension_api.identity import Identity

WATCH_LASTS_SECONDS = 6
_PULSE_AT_LEAST_EVERY_SECONDS = 1


def _text(model: BaseModel | None) -> str:
    return model.model_dump_json(by_alias=False) if model else ""


class OwnedChannel:
    def __init__(self, tenure: Tenure, exchange: Exchange) -> None:
        self.tenure = tenure
        self._channel = tenure.host.channel
        self._gateway = HostGateway(tenure.host, "", lambda: None)
        self._exchange = exchange
        self._gate = CommandGate()
        self._watches: dict[str, tuple[float, list[str]]] = {}  # by server: until when, and for whom
        self._stamps: dict[str, Hashable] = {}
        self._cast = notes.View(self._channel, b"", is_cast=True, cast=0)
        self._pulsed: tuple[float, notes.Pulse | None] = 0, None
        tenure.on_beat = self._pulse

    async def answer(self, query: notes.Query) -> str:
        """Raises RefusedError."""
        gateway = self._gateway
        try:
            match query:
                case notes.Watch():
                    self._watch(query)
                case notes.Order(viewer, command):
                    # Here too, since a viewer's repeat or flood may come through another server.
                    body = models.CommandBody(id=viewer.ticket, command=COMMAND.validate_json(command))
                    await self._gate.submit(gateway, Identity(gateway, "player", viewer).player(), body)
                case notes.GetHero(user_id):
                    return await gateway.hero_json(user_id)
                case notes.GetRoster():
                    return _text(await gateway.roster())
                case notes.OfferLink():
                    return _text(await gateway.offer_link())
                case notes.IsPending(token):
                    return "yes" * await gateway.link_is_pending(token)
        except ApiError as error:
            raise RefusedError(error.status, error.code, error.message) from None
        return ""

    def show(self, view: bytes, *, is_cast: bool) -> None:
        note = notes.View(self._channel, view, is_cast, self._cast.cast + is_cast)
        if is_cast:
            self._cast = note
        self._exchange.tell(self._watches, note)

    def tell(self, outcome: Outcome) -> None:
        self._exchange.tell(self._watches, notes.Fate(self._channel, outcome))

    def _watch(self, watch: notes.Watch) -> None:
        is_new = watch.fresh or watch.server not in self._watches
        self._watches[watch.server] = time.monotonic() + WATCH_LASTS_SECONDS, watch.viewers
        self._gateway.listen(self)
        if is_new:
            self._pulsed = 0, None
            self._pulse()
            if self._cast.data:
                self._exchange.tell([watch.server], self._cast)

    def _pulse(self) -> None:
        now, gateway = time.monotonic(), self._gateway
        self._watches = {server: watch for server, watch in self._watches.items() if watch[0] > now}
        if not self._watches:
            self._cast = notes.View(self._channel, b"", is_cast=True, cast=self._cast.cast)
            gateway.listen(None)
            return
        before = self._stamps
        self._stamps = {
            user: gateway.hero_stamp(user) for _, users in self._watches.values() for user in users
        }
        changed = [user for user, stamp in self._stamps.items() if before.get(user, self) != stamp]
        fence = self.tenure.store.fence
        pulse = notes.Pulse(self._channel, fence, gateway.is_online(), gateway.link_changes(), changed)
        if changed or pulse != self._pulsed[1] or now - self._pulsed[0] >= _PULSE_AT_LEAST_EVERY_SECONDS:
            self._pulsed = now, pulse
            self._exchange.tell(self._watches, pulse)


@dataclass(frozen=True)
class OverlaySeat:
    """The `Master` of one overlay's link."""

    tenure: Tenure
    key_hash: str
    instance: str
    metrics: ServerMetrics
    cpu_share: float = 0.25

    def attach(self, send: Send, hang_up: Callable[[], object]) -> None:
        self.tenure.seat(Seated(self.key_hash, self.instance, send, hang_up))

    def detach(self, send: Send) -> None:
        self.tenure.unseat(send)

    def receive(self, data: bytes) -> None:
        began = time.perf_counter()
        self.tenure.receive(data)
        self.metrics.batch_seconds.observe(time.perf_counter() - began)

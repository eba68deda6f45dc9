"""Commands over HTTP: each id is applied once, and no viewer can send faster than a person plays."""

import asyncio
import time
from collections import OrderedDict, deque
from collections.abc import Callable

from pydantic import BaseModel, Field, ValidationError

from app.rules.commands import Command
from extension_api.errors import ApiError
from extension_api.game import Channel

BURST, BURST_SECONDS = 20, 4
_IDS_REMEMBERED = 64
_VIEWERS_REMEMBERED = 20_000


class CommandBody(BaseModel):
    id: str = Field(min_length=1, max_length=100)
    command: Command


def read_body(raw: bytes) -> CommandBody:
    try:
        return CommandBody.model_validate_json(raw)
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        if problem["type"] == "json_invalid":
            raise ApiError(400, "malformed", "The body is not JSON.") from None
        raise ApiError(422, "malformed", f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None


class _Sender:
    def __init__(self) -> None:
        self.sent_at: deque[float] = deque(maxlen=BURST)
        self.outcomes: OrderedDict[str, asyncio.Task[str | None]] = OrderedDict()


class CommandGate:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._senders: OrderedDict[tuple[Channel, str], _Sender] = OrderedDict()

    async def submit(self, channel: Channel, user_id: str, body: CommandBody) -> None:
        """Raises ApiError. A repeat gets the first one's answer."""
        sender = self._senders.setdefault((channel, user_id), _Sender())
        self._senders.move_to_end((channel, user_id))
        if len(self._senders) > _VIEWERS_REMEMBERED:
            self._senders.popitem(last=False)
        if body.id not in sender.outcomes:
            now = self._clock()
            if len(sender.sent_at) == BURST and now - sender.sent_at[0] < BURST_SECONDS:
                raise ApiError(429, "too_fast", f"At most {BURST} commands in {BURST_SECONDS} seconds.")
            sender.sent_at.append(now)
            sender.outcomes[body.id] = asyncio.create_task(channel.command(user_id, body.command))
            if len(sender.outcomes) > _IDS_REMEMBERED:
                sender.outcomes.popitem(last=False)
        if declined := await asyncio.shield(sender.outcomes[body.id]):
            raise ApiError(409, "not_possible", declined)

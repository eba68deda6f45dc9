"""Post the reply queue's lines to chat, one at a time."""

import asyncio
import logging
import time

import aiohttp
from twitchio import HTTPException, MessageRejectedError, PartialUser

from chat_bot.replies import ReplyQueue
from chat_bot.twitch import timing
from chat_bot.twitch.auth.oauth import cause_of
from chat_bot.twitch.redaction import redacted_traceback

logger = logging.getLogger(__name__)

_POLL_S = 0.1


class Sender:
    def __init__(
        self,
        queue: ReplyQueue,
        channel: PartialUser,
        *,
        user_id: str,
        login: str,
        turn: asyncio.Lock | None = None,
    ) -> None:
        self._turn = turn or asyncio.Lock()
        self._queue = queue
        self._channel = channel
        self._user_id = user_id
        self._login = login
        self._warned: set[str] = set()

    async def run(self) -> None:
        """Runs until cancelled, or raises when the login needs checking."""
        while True:
            if line := self._queue.take_line(time.monotonic()):
                await self._send(line)
            await asyncio.sleep(_POLL_S)

    async def _send(self, line: str) -> None:
        too_fast = False
        try:
            async with self._turn, asyncio.timeout(timing.STEP_S):
                # Without `token_for`, twitchio goes on using the token from before a refresh.
                await self._channel.send_message(line, self._user_id, token_for=self._user_id)
        except MessageRejectedError as error:
            too_fast = "ratelimit" in str(error.code).replace("_", "")
            self._warn_refused(str(error.code), error.message or str(error.code))
        except HTTPException as error:
            if error.status == 401 or (error.route and error.route.use_id):
                raise
            too_fast = error.status == 429
            if error.status < 500:
                self._warn_refused(str(error.status), "too fast" if too_fast else f"error {error.status}")
            else:
                self._warn_lost(error)
        except (aiohttp.ClientError, OSError) as error:
            self._warn_lost(error)
        finally:
            report = self._queue.throttled if too_fast else self._queue.finished
            report(time.monotonic())

    def _warn_refused(self, code: str, reason: str) -> None:
        self._warn_once(
            code,
            f"Twitch refused a reply in chat ({reason}). If replies stay missing, check that {self._login} "
            f"may chat in #{self._channel.name}; making a bot account a moderator lifts most limits.",
        )

    def _warn_lost(self, error: Exception) -> None:
        logger.debug("A reply was lost: %s", redacted_traceback(error))
        cause = cause_of(error)
        self._warn_once(cause, f"A reply did not reach Twitch. {cause}")

    def _warn_once(self, kind: str, message: str) -> None:
        logger.log(logging.DEBUG if kind in self._warned else logging.WARNING, "%s", message)
        self._warned.add(kind)

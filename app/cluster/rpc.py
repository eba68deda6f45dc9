"""Questions to a channel's owner, and news from it, over Redis publish and subscribe."""

import asyncio
import contextlib
import itertools
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Collection
from typing import Any

import msgspec
from redis.exceptions import RedisError

from app.cluster import messages
from app.cluster.leases import lease_key
from app.cluster.messages import Answer, News, Query, Question, ServerMessage
from app.rewards.relay import honour_cancellation
from app.trouble import WarnOnce

logger = logging.getLogger(__name__)
_INBOX = "chatkeep:server:"
ANSWER_SECONDS = 3
_QUIET_SECONDS = 2
_RETRY_SECONDS = 0.5
_MOST_UNSENT = 5000
_ASK = f"""
local owner = redis.call('GET', KEYS[1])
return owner and redis.call('PUBLISH', '{_INBOX}' .. owner, ARGV[1]) or -1
"""
# One upload, however many servers are watching.
_TELL = f"for i = 2, #ARGV do redis.call('PUBLISH', '{_INBOX}' .. ARGV[i], ARGV[1]) end"


class RefusedError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


class NoOwnerError(RefusedError):
    def __init__(self) -> None:
        super().__init__(409, "offline", "The stream's game is offline.")


def unanswered() -> RefusedError:
    return RefusedError(503, "unanswered", "The channel's server did not answer. Try again.")


class Rpc:
    """The attributes are for the caller to replace. What concerns this server alone never touches Redis."""

    def __init__(self, redis: Any, server: str) -> None:
        self.server = server
        self.is_listening = False
        self.owns: Callable[[str], bool] = lambda _: False
        self.answer: Callable[[str, Query], Awaitable[str]]  # raises RefusedError
        self.on_news: Callable[[News], None] = lambda _: None
        self._redis = redis
        self._ids = itertools.count(1)
        self._asked: dict[int, asyncio.Future[Answer]] = {}
        # A script's arguments and, for a question, its id. One queue keeps news and answers in order.
        self._unsent: deque[tuple[tuple[Any, ...], int]] = deque(maxlen=_MOST_UNSENT)
        self._stirred = asyncio.Event()
        self._answering: set[asyncio.Task[None]] = set()

    async def ask(self, channel: str, query: Query) -> str:
        """Raises RefusedError."""
        if self.owns(channel):
            return await self.answer(channel, query)
        question = Question(next(self._ids), self.server, channel, query)
        waiting: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._asked[question.id] = waiting
        self._send((_ASK, 1, lease_key(channel), messages.encode(question)), question.id)
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                answer = await waiting
        except TimeoutError:
            raise unanswered() from None
        finally:
            del self._asked[question.id]
        if answer.refusal:
            raise RefusedError(*answer.refusal)
        return answer.text

    def tell(self, servers: Collection[str], note: ServerMessage) -> None:
        if others := [server for server in servers if server != self.server]:
            self._send((_TELL, 0, messages.encode(note), *others))
        if self.server in servers:
            self._hear(note)

    async def run(self) -> None:
        await asyncio.gather(self._keep_listening(), self._keep_sending())

    def _send(self, script: tuple[Any, ...], question_id: int = 0) -> None:
        self._unsent.append((script, question_id))
        self._stirred.set()

    async def _keep_sending(self) -> None:
        while True:
            await self._stirred.wait()
            self._stirred.clear()
            # A question whose asker has given up must not act late.
            due = [(script, asked) for script, asked in self._unsent if not asked or asked in self._asked]
            self._unsent.clear()
            pipeline = self._redis.pipeline(transaction=False)
            for script, _ in due:
                pipeline.eval(*script)
            try:
                receivers = await pipeline.execute()
            except (RedisError, OSError):
                receivers = [0] * len(due)
            honour_cancellation()
            for (_, asked), count in zip(due, receivers, strict=True):
                if (waiting := self._asked.get(asked)) and count <= 0 and not waiting.done():
                    waiting.set_exception(NoOwnerError() if count else unanswered())

    async def _keep_listening(self) -> None:
        trouble = WarnOnce("Redis is out of reach (%s). Viewers on other servers cannot reach these battles.")
        while True:
            inbox = self._redis.pubsub()
            try:
                await inbox.subscribe(_INBOX + self.server)
                await self._listen(inbox, trouble)
            except (RedisError, OSError) as error:
                trouble.report(error)
            finally:
                self.is_listening = False
                with contextlib.suppress(RedisError, OSError):
                    await inbox.aclose()
            honour_cancellation()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self, inbox: Any, trouble: WarnOnce) -> None:
        pinged = False
        while True:
            honour_cancellation()
            message = await inbox.get_message(timeout=_QUIET_SECONDS)
            if message is None and pinged:
                raise TimeoutError("it has gone silent")
            if pinged := message is None:
                await inbox.ping()
            elif message["type"] == "subscribe":
                self.is_listening = True
                trouble.clear()
            elif message["type"] == "message":
                try:
                    self._hear(messages.decode(message["data"]))
                except msgspec.DecodeError:
                    logger.debug("Skipped a note that this release does not know.")

    def _hear(self, note: ServerMessage) -> None:
        if isinstance(note, Question):
            task = asyncio.create_task(self._answer(note))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)
        elif not isinstance(note, Answer):
            self.on_news(note)
        elif (waiting := self._asked.get(note.id)) and not waiting.done():
            waiting.set_result(note)

    async def _answer(self, question: Question) -> None:
        try:
            answer = Answer(question.id, await self.answer(question.channel, question.query))
        except RefusedError as error:
            answer = Answer(question.id, refusal=(error.status, error.code, error.message))
        except Exception:
            logger.exception("Another server's question about #%s failed.", question.channel)
            answer = Answer(question.id, refusal=(500, "internal", "The game could not answer that."))
        self.tell([question.asker], answer)

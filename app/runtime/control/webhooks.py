"""Post the game's events to the streamer's own tools. One that is slow or dead only loses events."""

import asyncio
import logging
from collections import deque
from collections.abc import Mapping

import aiohttp
import msgspec

from app.config import Webhook
from app.outward import client_session

logger = logging.getLogger(__name__)
MOST_WAITING = 200
POST_SECONDS, REST_SECONDS = 5, 2.0
Event = Mapping[str, object]


class Webhooks:
    def __init__(self) -> None:
        self._posters: dict[str, _Poster] = {}

    @property
    def types(self) -> set[str]:
        return {kind for poster in self._posters.values() for kind in poster.hook.events}

    def trouble_of(self, name: str) -> str:
        return self._posters[name].trouble if name in self._posters else ""

    def reconfigure(self, hooks: Mapping[str, Webhook]) -> None:
        """On the event loop. With none, it stops."""
        for name in [name for name, poster in self._posters.items() if hooks.get(name) != poster.hook]:
            self._posters.pop(name).task.cancel()
        self._posters |= {
            name: _Poster(name, hook) for name, hook in hooks.items() if name not in self._posters
        }

    async def close(self) -> None:
        tasks = [poster.task for poster in self._posters.values()]
        self.reconfigure({})
        await asyncio.gather(*tasks, return_exceptions=True)

    def hear(self, event: Event) -> None:
        for poster in self._posters.values():
            if event["type"] in poster.hook.events:
                poster.put(event)


class _Poster:
    def __init__(self, name: str, hook: Webhook) -> None:
        self.hook, self.trouble, self._name = hook, "", name
        self._waiting: deque[Event] = deque(maxlen=MOST_WAITING)
        self._has_news = asyncio.Event()
        self.task = asyncio.create_task(self._run())

    def put(self, event: Event) -> None:
        self._waiting.append(event)
        self._has_news.set()

    async def _run(self) -> None:
        async with client_session(POST_SECONDS) as session:
            while await self._has_news.wait():
                event = self._waiting.popleft()
                if not self._waiting:
                    self._has_news.clear()
                before, self.trouble = self.trouble, await self._post(session, event)
                if self.trouble and not before:
                    logger.warning("The webhook %s %s. The game plays on.", self._name, self.trouble)
                if self.trouble:
                    await asyncio.sleep(REST_SECONDS)

    async def _post(self, session: aiohttp.ClientSession, event: Event) -> str:
        """What went wrong, without the address, which may hold a token."""
        body, headers = msgspec.json.encode(_body(self.hook, event)), {"Content-Type": "application/json"}
        try:
            url = self.hook.url.get_secret_value()
            async with session.post(url, data=body, headers=headers, allow_redirects=False) as response:
                return "" if response.status < 300 else f"answers with error {response.status}"
        except TimeoutError:
            return "does not answer in time"
        except (aiohttp.ClientError, OSError, ValueError):
            return "cannot be reached"


def _body(hook: Webhook, event: Event) -> Event:
    match hook.format:
        case "plain":
            return event
        case "firebot":
            return {"username": "Chatkeep", "args": event}
        case "sammi":
            return {"trigger": f"chatkeep_{event['type']}", **event}

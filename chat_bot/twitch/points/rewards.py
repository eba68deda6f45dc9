"""The game's own rewards on Twitch: made, priced, paused and taken away as the streamer's triggers say."""

import contextlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import twitchio

from app.files import write_whole
from chat_bot.twitch.points.game import Offer
from chat_bot.twitch.points.helix import RewardsApi

FILE_NAME = "twitch-rewards.json"
# A window that reconnects, or a battle that is opened again, is not worth telling Twitch.
PAUSE_AFTER_S = 3.0
NOT_AN_AFFILIATE = (
    "Twitch gives channel points only to affiliates and partners. Bits, subs and raids still work."
)
_FULL = 'The reward "{}" cannot be made: a channel may have 50, hidden ones too. Delete one on Twitch.'
_TAKEN = (
    'The reward "{}" cannot be made: the channel has another with that title. Give ours a different title.'
)


class NoChannelPoints(Exception):
    """The channel is neither an affiliate nor a partner."""


def has_rewards(data_dir: Path) -> bool:
    return bool(_read(data_dir / FILE_NAME))


def _read(file: Path) -> dict[str, Offer]:
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, Offer])
    except (OSError, msgspec.DecodeError):
        return {}  # Ours are found again by their titles.


class Rewards:
    """It touches only those that it made, since another program may share the client id."""

    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / FILE_NAME
        # By id, as each was last sent. So a title or a cost that the streamer changes on Twitch stands.
        self.made = _read(self._file)
        self.retired: set[str] = set()  # to be deleted, once nothing is owed on them
        self.troubles: list[str] = []
        self._paused: dict[str, bool] = {}
        self._open_at: dict[str, float] = {}

    async def match(self, api: RewardsApi, offers: Sequence[Offer]) -> None:
        """Raises NoChannelPoints."""
        try:
            on_twitch = {reward["id"]: reward for reward in await api.rewards()}
        except twitchio.HTTPException as error:
            raise NoChannelPoints if error.status == 403 else error from None
        self._paused = {reward_id: bool(reward.get("is_paused")) for reward_id, reward in on_twitch.items()}
        self.made = {reward_id: offer for reward_id, offer in self.made.items() if reward_id in on_twitch}
        by_title = {reward["title"]: reward_id for reward_id, reward in on_twitch.items()}
        by_title |= {offer.title: reward_id for reward_id, offer in self.made.items()}
        troubles, wanted = [], set()
        for offer in offers:
            reward_id = by_title.get(offer.title) or await self._retitled(api, offer, offers)
            if reward_id is None:
                reward_id, trouble = await self._create(api, offer)
                troubles += [trouble] if trouble else []
            elif self.made.get(reward_id) != offer:
                await api.update(reward_id, cost=offer.cost, prompt=offer.prompt)
            if reward_id:
                self.made[reward_id] = offer
                wanted.add(reward_id)
                self._save()
        self.retired, self.troubles = self.made.keys() - wanted, troubles

    async def pause_as_needed(self, api: RewardsApi, can_deliver: Callable[[str], bool]) -> None:
        now = time.monotonic()
        for reward_id, offer in self.made.items():
            if reward_id not in self.retired and can_deliver(offer.effect):
                self._open_at[reward_id] = now
                await self._pause(api, reward_id, is_paused=False)
            elif (
                reward_id in self.retired
                or now - self._open_at.get(reward_id, -PAUSE_AFTER_S) >= PAUSE_AFTER_S
            ):
                await self._pause(api, reward_id, is_paused=True)

    async def pause_all(self, api: RewardsApi) -> None:
        for reward_id in self.made:
            await self._pause(api, reward_id, is_paused=True)

    async def delete(self, api: RewardsApi, reward_id: str) -> None:
        await api.delete(reward_id)
        del self.made[reward_id]
        self.retired.discard(reward_id)
        self._save()

    async def _pause(self, api: RewardsApi, reward_id: str, *, is_paused: bool) -> None:
        if self._paused.get(reward_id, False) != is_paused:
            await api.update(reward_id, is_paused=is_paused)
            self._paused[reward_id] = is_paused

    async def _retitled(self, api: RewardsApi, offer: Offer, offers: Sequence[Offer]) -> str | None:
        """A reward whose trigger has only a new title keeps its picture and its limits."""
        titles = {each.title for each in offers}
        for reward_id, old in self.made.items():
            if old.effect == offer.effect and old.title not in titles:
                try:
                    await api.update(reward_id, title=offer.title)
                except twitchio.HTTPException as error:
                    if error.status != 400:  # Trying to make it then says why not.
                        raise
                else:
                    return reward_id
        return None

    async def _create(self, api: RewardsApi, offer: Offer) -> tuple[str | None, str]:
        try:
            return await api.create(offer), ""
        except twitchio.HTTPException as error:
            if error.status != 400:
                raise NoChannelPoints if error.status == 403 else error from None
            said = str(error.extra.get("message", ""))
        if "duplicate" in said.lower() or "unique" in said.lower():
            return None, _TAKEN.format(offer.title)
        if "too_many" in said.lower() or "maximum" in said.lower():
            return None, _FULL.format(offer.title)
        return None, f'Twitch refused the reward "{offer.title}": {said[:200]}'

    def _save(self) -> None:
        if self.made != _read(self._file):
            with contextlib.suppress(OSError):
                write_whole(self._file, msgspec.json.encode(self.made))

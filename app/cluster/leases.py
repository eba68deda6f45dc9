"""Which server owns each channel: a Redis key that lapses. The fence in SQL covers a lease that lied."""

from collections.abc import Collection
from typing import Any

LEASE_MS = 6000
# Take or renew each lease that is free or ours, and return who holds each.
_HOLD = """
local holders = {}
for i, key in ipairs(KEYS) do
  holders[i] = redis.call('GET', key) or ARGV[1]
  if holders[i] == ARGV[1] then redis.call('SET', key, ARGV[1], 'PX', ARGV[2]) end
end
return holders
"""
_RELEASE = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


def lease_key(channel: str) -> str:
    return f"chatkeep:lease:{channel}"


class Leases:
    """Every method raises RedisError or OSError when Redis is out of reach."""

    def __init__(self, redis: Any, server: str) -> None:
        self._redis = redis
        self._server = server

    async def hold(self, channels: Collection[str]) -> set[str]:
        """Returns those that are ours now."""
        keys = [lease_key(channel) for channel in channels]
        holders = await self._redis.eval(_HOLD, len(keys), *keys, self._server, LEASE_MS)
        return {c for c, holder in zip(channels, holders, strict=True) if holder.decode() == self._server}

    async def release(self, channel: str) -> None:
        await self._redis.eval(_RELEASE, 1, lease_key(channel), self._server)

    async def free(self, channels: Collection[str]) -> set[str]:
        holders = await self._redis.mget([lease_key(channel) for channel in channels]) if channels else []
        return {channel for channel, holder in zip(channels, holders, strict=True) if holder is None}

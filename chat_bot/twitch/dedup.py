"""A bounded memory of ids, since Twitch delivers at least once."""

from cachetools import FIFOCache


class RecentIds:
    def __init__(self, most: int) -> None:
        self._seen: FIFOCache[str, None] = FIFOCache(most)

    def __contains__(self, one: str) -> bool:
        return one in self._seen

    def first_sight(self, *ids: str) -> bool:
        """Remember them, unless one is a repeat. An empty id is never a repeat."""
        if any(one in self._seen for one in ids):
            return False
        self._seen.update(dict.fromkeys(filter(None, ids)))
        return True

"""The hosted classes that were given a finished host, and hooked themselves into it."""

from collections.abc import Awaitable, Callable, Iterable

from app.cluster.hero_claims import Enrolment, HeroClaims
from app.cluster.owned_battle import OwnedBattle, ServerResources
from app.cluster.saved_row import SavedRow
from app.master.host import Host
from app.store.queries.ownership import Fenced, Takeover


def _hooked(host: Host, posted: Iterable[str], recall: Callable[[str, str], Awaitable[object]]) -> Enrolment:
    enrolment = Enrolment(host.database, host.channel, posted, recall)
    host.command_handler.enrol = enrolment.claim
    return enrolment


class Postings(HeroClaims):
    def __init__(
        self, host: Host, posted: Iterable[str], recall: Callable[[str, str], Awaitable[object]]
    ) -> None:
        super().__init__(host, _hooked(host, posted, recall))


class Tenure(OwnedBattle):
    def __init__(self, grounds: ServerResources, host: Host, store: Fenced, posted: list[str]) -> None:
        saves = SavedRow(store, host.channel, Takeover(store.fence, b"", {}), {})
        super().__init__(grounds, host, store, saves, _hooked(host, posted, grounds.recall))
        self.start_jobs()

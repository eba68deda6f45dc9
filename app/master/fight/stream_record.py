"""Who has done what in this stream, for its closing card."""

from collections.abc import Callable

from msgspec import Struct, field

from app.protocol import Closing
from app.rules.payout import Reward
from app.rules.viewer import Viewer

_DEEDS = ("XP", "damage", "healing", "gathering")


class StreamRecord(Struct):
    """It lasts as long as the saved battle, since it names viewers."""

    waves_won: int = 0
    sieges_won: int = 0
    deeds: dict[str, tuple[Viewer, list[int]]] = field(default_factory=dict)  # by user id

    def add(self, viewer: Viewer, reward: Reward) -> None:
        _, before = self.deeds.get(viewer.user_id, (viewer, [0] * len(_DEEDS)))
        gained = reward.xp, reward.damage, reward.healing, reward.banked
        self.deeds[viewer.user_id] = viewer, [sum(pair) for pair in zip(before, gained, strict=True)]

    def closing(self, is_barred: Callable[[Viewer], bool]) -> Closing:
        shown = [entry for entry in self.deeds.values() if not is_barred(entry[0])]
        best = []
        for place, deed in enumerate(_DEEDS if shown else ()):
            viewer, done = max(shown, key=lambda entry: entry[1][place])
            best += [(deed, viewer.shown_name, viewer.colour, done[place])] if done[place] else []
        return Closing(self.waves_won, self.sieges_won, len(shown), tuple(best))

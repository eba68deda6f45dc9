"""Follow OBS's scenes. A rule acts only as its scene comes on, so a button can overrule it."""

import time
from typing import assert_never

from app.config import SceneRule
from app.master.fight.stream_record import StreamRecord
from app.master.host import Host
from app.master.saves.checkpoints import SAME_STREAM_SECONDS
from extension_api.dashboard.requests import ReportObs


class SceneFollower:
    def __init__(self) -> None:
        self.report = ReportObs()
        self._applied: tuple[str | None, SceneRule] | None = None
        self._was_paused = self._was_hidden = False  # before a rule hid the game
        self._ended_at: float | None = None

    def follow(self, report: ReportObs, host: Host) -> None:
        """As often as the caller likes."""
        before, self.report, obs = self.report, report, host.settings.obs
        rule = obs.scenes.get(report.scene, obs.other_scenes) if report.scene and obs.scenes else "unchanged"
        # The first scene decides what to make of a game that was hidden before a crash.
        if (report.scene, rule) != self._applied and (report.scene or self._applied):
            self._undo_last(host, rule)
            self._applied = report.scene, rule
            _apply(rule, host)
        if before.streaming and report.streaming is False:
            self._ended_at = time.monotonic()
            if obs.closing_card:
                host.battle.stage(closing=host.battle.tonight.closing(host.moderation.bars))
        elif report.streaming and before.streaming is False:
            self._begin_stream(host, rule)

    def _undo_last(self, host: Host, rule: SceneRule) -> None:
        """Only what a rule did, so that a moderator's own pause stands."""
        staging, changes = host.battle.schedule.staging, dict[str, object]()
        # After a crash it is not known who hid the game.
        guess = "hidden" if staging.paused and staging.hidden and rule != "unchanged" else "unchanged"
        last = self._applied[1] if self._applied else guess
        if last == "hidden" != rule:
            changes |= {
                "paused": staging.paused and self._was_paused,
                "hidden": staging.hidden and self._was_hidden,
            }
        elif rule == "hidden" != last:
            self._was_paused, self._was_hidden = staging.paused, staging.hidden
        if last == "closing" != rule:
            changes |= {"closing": None}
        if staging.break_ms is not None and rule != "break":
            changes |= {"break_ms": None}
        if changes:
            host.battle.stage(**changes)

    def _begin_stream(self, host: Host, rule: SceneRule) -> None:
        if self._ended_at is not None and time.monotonic() - self._ended_at > SAME_STREAM_SECONDS:
            host.battle.tonight = StreamRecord()
        if host.battle.schedule.staging.closing and rule != "closing":
            host.battle.stage(closing=None)


def _apply(rule: SceneRule, host: Host) -> None:
    battle, picture = host.battle, host.moderation.picture
    match rule:
        case "lane" | "strip" | "arena":
            picture.change({"layout": rule})
        case "break":
            picture.change({"layout": "arena"})
            battle.stage(break_ms=round(host.settings.obs.break_seconds * 1000))
        case "closing":
            picture.change({"layout": "arena"})
            battle.stage(closing=battle.tonight.closing(host.moderation.bars))
        case "hidden":
            battle.stage(paused=True, hidden=True)
        case "unchanged":
            pass
        case _:
            assert_never(rule)

"""A battle that follows an OBS, real or not."""

from app.runtime.control.scenes import SceneFollower
from app.runtime.obs.link import ObsLink
from tests.support.twitch import wait_until

OVERLAY = "http://127.0.0.1:1/overlay"
RULES = {"Gameplay": "lane", "Be right back": "break", "Ending": "closing"}


class Studio:
    def __init__(self, obs, host):
        self.obs, self.host, self.follower = obs, host, SceneFollower()
        self.link = ObsLink(host.settings.obs, lambda: OVERLAY, self._report)

    async def _report(self, report):
        self.follower.follow(report, self.host)

    @property
    def shown(self):
        staging = self.host.battle.schedule.staging
        marks = {"paused": staging.paused, "hidden": staging.hidden, "closing": staging.closing}
        return staging.layout, self.host.battle.break_ms, *(name for name, holds in marks.items() if holds)

    async def switch_to(self, scene):
        await self.obs.switch_to(scene)
        await wait_until(lambda: self.follower.report.scene == scene)
        return self.shown

    async def reaches(self, state):
        await wait_until(lambda: self.link.state.state == state, 90)

"""What the dashboard's first routes may see and do."""

import time
from collections.abc import Callable

from app.config import typed_channel
from app.master.host import Host
from app.rules.commands import Keep
from app.rules.readiness import TICK_MS
from app.runtime.control.battle_control import moderate
from app.runtime.local.pipe_messages import ServicePlan
from app.runtime.local.saved_answers import amend
from app.runtime.log_file import Troubles
from chat_bot.source import ChatSource
from extension_api.control import ControlState, Trouble
from extension_api.errors import ApiError


class ControlAdapter:
    def __init__(
        self,
        host: Host,
        bot: ChatSource | None,
        plan: ServicePlan,
        troubles: Troubles,
        on_chosen: Callable[[str], None],
    ) -> None:
        self.token = plan.control_token
        self._host, self._bot, self._plan, self._troubles, self._on_chosen = (
            host,
            bot,
            plan,
            troubles,
            on_chosen,
        )
        self._measured = time.monotonic(), time.process_time()
        self._cpu = 0.0

    def state(self) -> ControlState:
        battle, bot = self._host.battle, self._bot
        if (passed := time.monotonic() - self._measured[0]) >= 1:
            self._cpu = (time.process_time() - self._measured[1]) / passed
            self._measured = time.monotonic(), time.process_time()
        # A resting overlay reports only twice a second, which is no lag.
        lag_ms = battle.clock.clock_ms - (battle.clock.tick + 1) * TICK_MS if battle.roster.heroes else 0
        return ControlState(
            channel=self._plan.settings.twitch.channel,
            can_choose_channel=self._plan.asks_for_channel,
            chat_connected=bool(bot and bot.status.connected),
            chat=bot.status.detail if bot else "This is a demo, with simulated viewers.",
            window_connected=battle.clock.is_running,
            paused=battle.schedule.staging.paused,
            hidden=battle.schedule.staging.hidden,
            phase=battle.schedule.phase,
            wave=battle.wave,
            heroes=sorted(hero.profile.name for hero in battle.roster.heroes.values()),
            units=len(battle.referee.combat.fighters),
            lag_ms=max(0, lag_ms),
            service_cpu=self._cpu,
            overlay_cpu=self._host.overlay_cpu,
            unpaid=self._host.unpaid,
            troubles=[Trouble(at=at, text=text) for at, text in list(self._troubles.latest)],
        )

    async def keep(self, command: Keep) -> str | None:
        return await moderate(self._host, command)

    def choose_channel(self, typed: str) -> None:
        choose_channel(self._plan, typed, self._on_chosen)


def choose_channel(plan: ServicePlan, typed: str, on_chosen: Callable[[str], None]) -> None:
    """Raises ApiError."""
    if not plan.asks_for_channel:
        raise ApiError(409, "not_possible", "This run's channel comes from its settings or flags.")
    if not (channel := typed_channel(typed)):
        raise ApiError(422, "malformed", "Write the name as it is after twitch.tv/ (letters, digits and _).")
    try:
        amend(plan.data_dir, channel=channel, control_token=plan.control_token)
    except OSError as error:
        raise ApiError(409, "not_possible", f"The data folder cannot be written: {error.strerror}.") from None
    if channel != plan.settings.twitch.channel:
        on_chosen(channel)

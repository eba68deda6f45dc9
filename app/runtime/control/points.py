"""The battle as channel points see it."""

from collections.abc import Sequence

from app.master.host import Host
from app.rules.inventory import NotPossibleError
from chat_bot.twitch.points.game import Offer, Progress, Redemption

# Far more than can wait to be fulfilled, since none is set off while Twitch does not answer.
_REMEMBERED = 100


class PointsInBattle:
    def __init__(self) -> None:
        self.host: Host | None = None

    def offers(self) -> Sequence[Offer] | None:
        if self.host is None:
            return None
        effects, offers = self.host.battle.catalog.content.effects, dict[str, Offer]()
        for trigger in self.host.settings.triggers:
            if trigger.on == "reward" and (effect := effects.get(trigger.effect)):
                title, prompt = trigger.title or effect.name, f"{effect.does}. Refunded if it cannot happen."
                offers.setdefault(title, Offer(title, trigger.cost or effect.points, prompt, trigger.effect))
        return list(offers.values())

    def can_deliver(self, effect: str) -> bool:
        return self.host is not None and self.host.battle.effects.is_open(effect)

    def progress_of(self, redemption_id: str) -> Progress:
        if self.host is None or redemption_id not in self.host.battle.town.redeemed:
            return "waiting"
        return "kept" if redemption_id in self.host.battle.redeemed_when_saved else "shown"

    def deliver(self, redemption: Redemption, effect: str) -> Progress:
        if (host := self.host) is None:
            return "waiting"
        if host.moderation.bars(redemption.viewer):
            return "refused"
        try:
            host.set_off(effect, redemption.viewer)
        except NotPossibleError:
            return "waiting"
        host.battle.town.redeemed = [*host.battle.town.redeemed, redemption.id][-_REMEMBERED:]
        return "shown"

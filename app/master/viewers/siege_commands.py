"""What viewers' commands do in a siege: answer a crisis, and pick a relic."""

from app.master.battle import Battle
from app.master.fight.roster import Hero
from app.rules.cards import Answer
from app.rules.commands import CastSkill, FieldOrder, When
from app.rules.commands.table import OverlayCommand
from app.rules.inventory import NotPossibleError
from app.rules.profile import Preferences
from app.rules.sieges.news import RuleNews
from app.rules.viewer import Viewer


def answers_a_crisis(battle: Battle, hero: Hero, viewer: Viewer, order: OverlayCommand) -> bool:
    """True if that is all it does. Such an order lasts only as long as the crisis, so it is not sent on."""
    if not (battle.sieges and battle.spawner):
        return False
    shown = battle.crises.hear(hero, battle.order_relay.with_number(order))
    if shown and not isinstance(order, CastSkill):
        battle.order_relay.notify(viewer, shown, good=True)
        return True
    if isinstance(order, FieldOrder):
        battle.sieges.state.steered.add(hero.profile.user_id)
    return False


def pick(battle: Battle, hero: Hero, number: int) -> str:
    """Returns the relic's name. Raises NotPossibleError."""
    if not battle.sieges:
        raise NotPossibleError("no relic is on offer")
    return battle.sieges.pick(hero.profile.user_id, number)


def place_in_offer(battle: Battle, name: str) -> int:
    """Of a region or a relic, from 1. Raises NotPossibleError."""
    content, sieges = battle.catalog.content, battle.sieges
    relics_offered = sieges.current.offer if sieges and sieges.current else []
    offer = (sieges and sieges.regions.offer) or [it for it in relics_offered if it in content.relics]
    if name not in offer:
        raise NotPossibleError(f"that is not on offer{f'. Pick from 1 to {len(offer)}' if offer else ''}")
    return offer.index(name) + 1


def relics(battle: Battle) -> Answer:
    """Those on offer, or else those held."""
    news = battle.sieges.news() if battle.sieges else None
    if news and news.regions:
        return Answer.of(
            *(f"{battle.words.typed(f'pick {n}')} {it.name}" for n, it in enumerate(news.regions, 1)),
            on_card=3,
        )
    if news and news.offer:
        lines = [f"{battle.words.typed(f'pick {n}')} {_in_words(it)}" for n, it in enumerate(news.offer, 1)]
        return Answer.of(*lines)
    held = [_in_words(relic) for relic in news.relics] if news else []
    return Answer.of(*held) if held else Answer.of("No relic is on offer, and none is held")


def first_preferences(battle: Battle) -> Preferences:
    """A lurker's hero drinks for itself."""
    below, items = (
        battle.sieges.rules.potion_below if battle.sieges else 0,
        battle.catalog.content.items.values(),
    )
    slot = next((item.slot for item in items if item.aim == "self" and item.effects[0].kind == "heal"), 0)
    if not (below and slot):
        return Preferences()
    tactic = When.model_validate({"trigger": "hp", "below": below, "do": {"type": "use", "slot": slot}})
    return Preferences(tactics=(tactic.model_dump(exclude_none=True),))


def _in_words(relic: RuleNews) -> str:
    return f"{relic.name}: {relic.does}{f', but {relic.price}' if relic.price else ''}"

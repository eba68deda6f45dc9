"""What `help` alone says: the one thing that this viewer might do now."""

import math
from collections.abc import Iterator

from app.master.battle import Battle
from app.master.fight.roster import Hero
from app.rules import descriptions
from app.rules.advancement import forge, specs
from app.rules.cards import Answer
from app.rules.commands.orders import BOSS
from app.rules.commands.samples import gathered, spoken
from app.rules.inventory import obstacle, wares
from app.rules.town import can_pay

_HURT_BELOW = 0.5
_MORE = "More: !help commands"


def next_step(battle: Battle, hero: Hero | None, *, has_played: bool) -> Answer:
    """The first step whose command is on."""
    say = battle.words.sentence
    if hero is None:
        step = "Type !join to bring your hero back" if has_played else "Type !join to get a hero"
        return Answer.of(say(step) or "Nobody can join just now", "It defends the keep by itself", say(_MORE))
    steps = _in_a_wave(battle, hero) if battle.spawner else _in_a_break(battle, hero)
    step = next(filter(None, map(say, steps)), "Your hero fights by itself")
    return Answer.of(step, say(_MORE))


def _healing_item(battle: Battle) -> str:
    items = battle.catalog.content.items.items()
    return next((name for name, item in items if item.aim == "self" and item.effects[0].kind == "heal"), "")


def _in_a_wave(battle: Battle, hero: Hero) -> Iterator[str]:
    fighter, potion, content = hero.fighter, _healing_item(battle), battle.catalog.content
    for incident in battle.crises.open:
        yield f"{content.crises[incident.kind].name}: type !{battle.crises.answer_to(incident)}"
    if not fighter.hp:
        seconds = max(1, math.ceil((fighter.revives_at_ms - battle.referee.now_ms) / 1000))
        yield f"Your hero is back in {seconds} s"
    if fighter.hp < _HURT_BELOW * fighter.max_hp and fighter.items.get(potion):
        yield f"You are hurt: type !use {spoken(potion)}"
    if battle.spawner and battle.spawner.number_of(BOSS):
        yield "Go for the boss: !attack boss"
    for monster in content.monsters:
        if battle.spawner and battle.spawner.number_of(monster):
            yield f"Pick a target: !attack {spoken(monster)}"
    for name in content.heroes[fighter.kind].skills:
        if battle.catalog.skills[name].index in fighter.actions:
            yield f"Cast a skill: !skill {spoken(name)}"


def _in_a_break(battle: Battle, hero: Hero) -> Iterator[str]:
    profile, content, news = hero.profile, battle.catalog.content, battle.projects.news()
    if not profile.xp:
        yield "You are in! !me shows your hero"
    if battle.sieges and battle.sieges.news().offer and profile.user_id not in battle.sieges.state.votes:
        yield "Choose a relic: !pick 1, 2 or 3"
    if battle.sieges and battle.sieges.regions.offer and profile.user_id not in battle.sieges.state.votes:
        yield "Choose where to go next: !pick"
    if profile.hero_class not in profile.progress.specs:
        yield from (f"Try a spec: !spec {spoken(name)}" for name in specs.opened(content, profile, 0))
    potion = _healing_item(battle)
    if potion and not hero.fighter.items.get(potion) and profile.gold >= content.items[potion].price:
        yield f"You have none left: !buy {spoken(potion)}"
    worn = {content.gear[piece.kind].slot for piece in profile.bag if piece.kind in content.gear}
    for ware in wares(content):
        gear = content.gear.get(ware)
        is_wanted = gear and gear.slot not in worn and not obstacle(content, profile, ware)
        if gear and is_wanted and profile.gold >= gear.price and can_pay(profile.holdings, gear.materials):
            yield f"For {descriptions.of_ware(content, ware)}: !buy {spoken(ware)}"
    for slot in content.forge.gains:
        if not forge.obstacle(content, profile, slot, battle.town.chronicle.rooms):
            yield f"For {forge.gain_in_words(content, slot)}: !forge {slot}"
    if news.project:
        yield f"Help raise the {content.projects[news.project].name}: !build"
    if news.ballot and profile.user_id not in battle.town.votes:
        yield f"Choose what to build: !vote {spoken(news.ballot[0].project)}"
    if materials := gathered(content):
        yield f"Help the town: !gather {spoken(min(materials, key=lambda name: news.stock.get(name, 0)))}"
    yield "See how you are doing: !stats"

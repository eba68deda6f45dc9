"""The master's figures as the API's models."""

import time
from collections.abc import Hashable
from functools import lru_cache

from app.master.battle import Battle
from app.rules import descriptions, field
from app.rules.advancement.specs import kind_of
from app.rules.catalog import Action
from app.rules.commands import COMMAND, When
from app.rules.content import Content, Item, Skill, Spell
from app.rules.fighter import Fighter
from app.rules.inventory import obstacle, piece_name, wares
from app.rules.payout import Reward
from app.rules.profile import Piece, Profile, gear_stats, hero_stats, is_known, level_at, rarity_tier, xp_for
from app.rules.tactics import MOST_TACTICS
from app.runtime.api.looks import hero_look, look_choices
from app.runtime.api.progress import hero_progress, named_pieces, spec_choices
from extension_api import models
from extension_api.game import Stamp

AWAY_FRESH_SECONDS = 15


def _about(spell: Spell) -> str:
    text = descriptions.spell_in_full(spell)
    text = f"{spell.about}: {text}" if spell.about else text
    return text[0].upper() + text[1:]


def _stats(content: Content, piece: Piece) -> models.Stats:
    return models.Stats(**gear_stats(content, [piece])._asdict())


def guide(battle: Battle, prefix: str) -> models.Guide:
    content = battle.catalog.content
    classes = [
        models.ClassInfo(
            id=name,
            name=spec.name,
            sprite=spec.sprite or name,
            hp=spec.hp,
            can_siege=spec.siege is not None,
            skills=[content.skills[skill].name for skill in spec.skills],
            about=descriptions.of_class(content, spec),
        )
        for name, spec in content.classes.items()
    ]
    return models.Guide(
        channel=battle.referee.channel,
        prefix=prefix,
        words=battle.words.replaced,
        gcd_ms=battle.referee.combat.gcd_ms,
        classes=classes,
        shop=[_ware(content, ware) for ware in wares(content)],
        materials=list(content.materials),
        zones=field.ZONES,
        field=(field.WIDTH, field.HEIGHT),
        bag_size=content.rewards.bag_size,
        most_tactics=MOST_TACTICS,
        looks=look_choices(content),
        specs=spec_choices(content),
        pieces=named_pieces(content),
    )


def _ware(content: Content, ware: str) -> models.Ware:
    if item := content.items.get(ware):
        return models.Ware(
            id=ware, name=item.name, about=_about(item), price=item.price, materials={}, slot=None, stats=None
        )
    gear, stats = content.gear[ware], _stats(content, Piece(ware, next(iter(content.rarities))))
    return models.Ware(
        id=ware,
        name=gear.name,
        about=descriptions.of_ware(content, ware),
        price=gear.price,
        materials=gear.materials,
        slot=gear.slot,
        stats=stats,
    )


def now_and_then(user_id: str) -> int:
    """A stamp for changes that nobody announces, such as pay from another channel. Viewers take turns."""
    return int(time.monotonic() / AWAY_FRESH_SECONDS + hash(user_id) % 1000 / 1000)


def stamp(battle: Battle, user_id: str) -> Hashable:
    """Cheap, and different whenever `hero` would be."""
    hero = battle.roster.heroes.get(user_id)
    if hero is None:
        # The potions of a wave that is abandoned come back.
        tally = battle.referee.combat.tallies.get(user_id)
        here = battle.roster.away_revisions.get(user_id), bool(tally and tally.used)
        return here, battle.town.votes.get(user_id), now_and_then(user_id)
    fighter = hero.fighter
    catalog, ready = battle.catalog, fighter.ready_at_ms
    skills = [
        ready.get(catalog.skills[name].timer, 0) for name in catalog.content.heroes[fighter.kind].skills
    ]
    items = tuple([ready.get(item.timer, 0) for item in catalog.belt.values()])
    told = tuple(hero.queue), *(order.command_id for order in hero.standing.values())
    return Stamp(
        (
            hero.revision,
            fighter.id,
            fighter.max_hp,
            items,
            told,
            battle.town.votes.get(user_id),
            _pick(battle, user_id),
        ),
        (fighter.hp, fighter.revives_at_ms, fighter.gcd_ends_ms, *skills),
    )


def hero(battle: Battle, profile: Profile) -> models.Hero:
    catalog, content, chosen = battle.catalog, battle.catalog.content, profile.preferences
    present = battle.roster.heroes.get(profile.user_id)
    fighter = present.fighter if present else None
    kind, level = fighter.kind if fighter else kind_of(content, profile), level_at(content.levels, profile.xp)
    hero_class = content.class_of(kind)
    belt = battle.roster.belt(profile)
    spec = content.heroes.get(kind)
    skills = [catalog.skills[name] for name in spec.skills] if spec else []
    standing = (
        {key: COMMAND.validate_python(o.command) for key, o in present.standing.items()} if present else {}
    )
    orders = [order.spelling() for key, order in standing.items() if key != "attack"]
    queue = (
        sorted(present.queue.items(), key=lambda e: (-e[1].source, e[1].type != "use", e[0]))
        if present
        else []
    )
    last = present.last_reward if present else battle.roster.away_rewards.get(profile.user_id)
    return models.Hero(
        user_id=profile.user_id,
        name=profile.name,
        hero_class=hero_class,
        next_class=profile.hero_class if profile.hero_class != hero_class else None,
        level=level,
        xp=profile.xp,
        level_xp=xp_for(content.levels, level),
        next_level_xp=xp_for(content.levels, level + 1) if level < content.levels.highest else None,
        gold=profile.gold,
        materials={name: profile.holdings.get(name, 0) for name in content.materials},
        belt=belt,
        on_field=fighter is not None,
        unit=fighter.id if fighter else None,
        hp=fighter.hp if fighter else None,
        max_hp=fighter.max_hp if fighter else None,
        revives_at_ms=fighter.revives_at_ms if fighter and not fighter.hp else None,
        gcd_ends_ms=fighter.gcd_ends_ms if fighter else 0,
        skills=[
            _button(slot, skill, fighter, level, chosen.manual_skills, belt)
            for slot, skill in enumerate(skills, 1)
        ],
        items=[_button(slot, item, fighter, level, (), belt) for slot, item in sorted(catalog.belt.items())],
        queue=[models.Waiting(type=entry.type, slot=entry.slot) for _, entry in queue],
        policy=getattr(standing.get("attack"), "policy", None),
        order=" ".join(orders) or None,
        stance=chosen.stance,
        tactics=[When.model_validate(tactic).spelling() for tactic in chosen.tactics],
        tactic_commands=list(chosen.tactics),
        auto_equip=chosen.auto_equip,
        bag=[_piece(content, number, piece) for number, piece in enumerate(profile.bag, 1)],
        stats=models.Stats(**hero_stats(content, profile)._asdict()),
        vote=battle.town.votes.get(profile.user_id),
        pick=_pick(battle, profile.user_id),
        last_reward=_last_reward(content, *last) if last else None,
        cannot_buy={ware: why for ware in wares(content) if (why := obstacle(content, profile, ware))},
        hits_flyers=any("air" in content.weapons[name].hits for name in spec.weapons) if spec else True,
        look=hero_look(content, profile),
        progress=hero_progress(content, profile),
    )


def _last_reward(content: Content, wave: int, reward: Reward) -> models.LastReward:
    return models.LastReward(
        wave=wave,
        xp=reward.xp,
        gold=reward.gold,
        goods={name: count for name, count in reward.goods.items() if name not in reward.no_room},
        gear=piece_name(content, reward.gear) if reward.gear else None,
        sold=piece_name(content, reward.sold) if reward.sold else None,
        sold_for=reward.sold_for,
    )


def _button(
    slot: int,
    action: Action,
    fighter: Fighter | None,
    level: int,
    manual: tuple[int, ...],
    belt: dict[str, int],
) -> models.Button:
    spec = action.spec
    assert isinstance(spec, Skill | Item)
    ready_at_ms = fighter.ready_at_ms.get(action.timer, 0) if fighter else 0
    if isinstance(spec, Item):
        return _button_in_state(action, slot, ready_at_ms, None, None, belt[action.id])
    learnt = action.index in fighter.actions if fighter else level >= spec.level
    return _button_in_state(
        action, slot, ready_at_ms, None if learnt else spec.level, slot not in manual, None
    )


# A hero is sent at each blow that it takes, and most of its buttons are as they were.
@lru_cache(maxsize=8192)
def _button_in_state(
    action: Action, slot: int, ready_at_ms: int, unlocks_at: int | None, auto: bool | None, count: int | None
) -> models.Button:
    spec = action.spec
    assert isinstance(spec, Spell)
    return models.Button(
        slot=slot,
        id=action.id,
        name=spec.name,
        visual=spec.visual,
        about=_about(spec),
        cooldown_ms=spec.cooldown_ms,
        gcd=action.gcd,
        ready_at_ms=ready_at_ms,
        unlocks_at=unlocks_at,
        auto=auto,
        count=count,
    )


def _piece(content: Content, number: int, piece: Piece) -> models.GearPiece:
    return models.GearPiece(
        number=number,
        name=piece_name(content, piece),
        slot=content.gear[piece.kind].slot if is_known(content, piece) else "",
        rarity=piece.rarity,
        tier=rarity_tier(content, piece),
        equipped=piece.equipped,
        stats=_stats(content, piece),
    )


def _pick(battle: Battle, user_id: str) -> str | None:
    if not (battle.sieges and (vote := battle.sieges.state.votes.get(user_id))):
        return None
    content = battle.catalog.content
    chosen = content.regions.get(vote) if battle.sieges.regions.offer else content.relics.get(vote)
    return chosen.name if chosen else None

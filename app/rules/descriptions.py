"""What content's entries do, in a few words: their own `about`, or else what their figures say."""

from app.rules.content import Content, Effect, Monster, Spell, Unit
from app.rules.content_types import LONGEST_ABOUT
from app.rules.profile import Piece, gear_stats

_AIMS = {"around": " around you", "ally": " for the weakest ally", "allies": " for allies near you"}
_STATS = {"power": "power", "hp": "health", "crit": "crit", "block": "block"}
_BONUSES = {"power": "power for all", "hp": "health for all", "walls": "tougher buildings"}


def spell_in_full(spell: Spell) -> str:
    area = " in an area" if spell.radius and spell.aim in ("enemy", "ally") else ""
    return ", ".join(effect.in_words() for effect in spell.effects) + _AIMS.get(spell.aim, "") + area


def of_spell(spell: Spell) -> str:
    telling = next((effect for effect in spell.effects if effect.kind != "damage"), spell.effects[0])
    return spell.about or _gist(telling, in_an_area=bool(spell.radius))


def _gist(effect: Effect, *, in_an_area: bool) -> str:
    if effect.kind == "buff":
        return f"{effect.factor - 1:+.0%} power"
    verb = {"damage": "hits" if in_an_area else "hits hard"}.get(effect.kind, f"{effect.kind}s")
    return f"{verb} a group" if in_an_area else verb


def of_ware(content: Content, ware: str) -> str:
    """An item, or a piece of gear of the rarity that the shop sells."""
    if ware in content.items:
        return of_spell(content.items[ware])
    stats = gear_stats(content, [Piece(ware, next(iter(content.rarities)))])._asdict()
    gains = [f"+{share:.0%} {_STATS[stat]}" for stat, share in stats.items() if share]
    return content.gear[ware].about or ", ".join(gains) or "for show"


def of_class(content: Content, spec: Unit) -> str:
    if spec.about or not spec.skills:
        return spec.about or "fights"
    return of_spell(content.skills[spec.skills[0]])


def of_monster(content: Content, spec: Monster) -> str:
    traits = {
        "a boss": spec.boss,
        "flies": spec.flying,
        "breaks buildings": spec.buildings_only,
        **{of_spell(content.skills[skill]): True for skill in spec.skills[:1]},
    }
    return spec.about or ", ".join(trait for trait, holds in traits.items() if holds)


def of_project(content: Content, project: str) -> str:
    """Short enough for a row of the ballot."""
    spec = content.projects[project]
    if building := content.buildings.get(spec.building):
        traits = {
            f"trains {building.trains} militia": building.trains,
            "attacks monsters": building.weapons,
            f"gives {building.yields}": building.yields,
            "takes in loads": building.drop_off,
        }
        parts = [trait for trait, holds in traits.items() if holds][:1] or ["holds monsters back"]
    else:
        shares = {words: getattr(spec.bonus, key) for key, words in _BONUSES.items()}
        parts = [f"+{share:.0%} {words}" for words, share in shares.items() if share]
        parts += [f"+{spec.bonus.load} to each load"] if spec.bonus.load else []
    whole = ", ".join(parts)
    return spec.about or (whole if len(whole) <= LONGEST_ABOUT else parts[0][:LONGEST_ABOUT])

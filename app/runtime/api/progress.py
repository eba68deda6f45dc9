"""Specs, the forge and named pieces as the API's models."""

from app.rules.advancement import forge, pieces, specs
from app.rules.advancement.content import GearSlot
from app.rules.content import Content
from app.rules.profile import Profile
from app.rules.regions.line_up import materials
from extension_api import progress_models as models


def spec_choices(content: Content) -> list[models.SpecInfo]:
    units = {name: content.heroes[spec.kind(name)] for name, spec in content.specs.items()}
    return [
        models.SpecInfo(
            id=name,
            name=spec.name,
            of=spec.of,
            does=spec.does,
            sprite=units[name].sprite or spec.of,
            level=1 if spec.default else spec.level,
            skills=[content.skills[skill].name for skill in units[name].skills],
        )
        for name, spec in content.specs.items()
    ]


def named_pieces(content: Content) -> list[models.PieceInfo]:
    return [
        models.PieceInfo(
            id=name,
            name=it.name,
            slot=it.slot,
            does=it.does,
            icon=it.icon or name,
            boss=content.monsters[it.boss].name,
        )
        for name, it in content.pieces.items()
    ]


def hero_progress(content: Content, profile: Profile) -> models.HeroProgress:
    progress, played = profile.progress, filter(None, map(content.spec_of_kind.get, profile.progress.mastery))
    ranks = {name: specs.rank_in(content, profile, name) for name in played}
    return models.HeroProgress(
        spec=specs.chosen(content, profile),
        mastery={
            name: models.Mastery(rank=it.number, xp=it.xp, needed=it.needed) for name, it in ranks.items()
        },
        forge=[_forge_slot(content, profile, slot) for slot in content.forge.gains],
        materials={
            it: profile.holdings.get(it, 0) for it in materials(content) if it not in content.materials
        },
        pieces=[name for name in progress.pieces if name in content.pieces],
        worn=pieces.worn(content, profile),
        sure_in=max(content.drops.most_dry - progress.dry, 1),
        rested_xp=progress.rested,
    )


def _forge_slot(content: Content, profile: Profile, slot: GearSlot) -> models.ForgeSlot:
    step = forge.next_step(content, profile, slot)
    return models.ForgeSlot(
        slot=slot,
        level=profile.progress.forged.get(slot, 0),
        gain=forge.gain_in_words(content, slot),
        cost={"gold": step.gold, step.material: step.count} if step else {},
        room=step.room if step else "",
    )

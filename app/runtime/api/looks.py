"""Looks as the API's models."""

from app.rules.advancement.specs import mastery_deeds
from app.rules.content import Content
from app.rules.looks import wardrobe
from app.rules.looks.choices import PARTS, Hat, Part
from app.rules.profile import Profile
from extension_api import models


def look_choices(content: Content) -> list[models.LookChoice]:
    return [_choice(content, part, name) for part in PARTS for name in content.looks.of(part)]


def _choice(content: Content, part: Part, name: str) -> models.LookChoice:
    looks = content.looks
    if prize := looks.prizes(part).get(name):
        return models.LookChoice(
            part=part,
            id=name,
            name=prize.name,
            value=(prize.sprite or name) if isinstance(prize, Hat) else prize.name,
            price=prize.price,
            needs=prize.wants,
            needs_in_words=wardrobe.needs_in_words(prize),
        )
    colours = {"skin": looks.skins, "hair": looks.hairs, "colour": looks.colours}.get(part, {})
    return models.LookChoice(part=part, id=name, name=name.replace("_", " "), value=colours.get(name, name))


def hero_look(content: Content, profile: Profile) -> models.HeroLook:
    return models.HeroLook(
        worn=wardrobe.worn_here(content, profile),
        bought=profile.wardrobe.bought,
        deeds=profile.wardrobe.deeds | mastery_deeds(content, profile),
        chat_colour=profile.colour,
    )

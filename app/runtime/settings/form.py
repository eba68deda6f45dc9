"""The dashboard's form, made from the settings' models and `form.toml`, and the check of a change."""

import math
import tomllib
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from app.config import Settings
from app.key_mistakes import Mistake, MistakesError, suggestion
from app.key_shapes import either, shape_of
from app.picture import PICTURE_KEYS
from app.rules.catalog import Catalog
from app.runtime.settings.choices import Choices, Given, by_key, flat, without_secrets
from app.runtime.wiring import parser_for
from app.toml_files import InputError
from extension_api.dashboard.answers import EffectName, FormField, Preset

# The battle keeps these, since a moderator's command and a scene change them too.
PICTURE = frozenset(f"overlay.{key}" for key in ("layout", *PICTURE_KEYS))
_PREFIX_SIGNS = "!?#$%&+~^="
_FREE_COMMANDS = ("join", "leave", "help", "top", "stats", "attack", "goto", "skill", "pick", "vote")
Applies = Literal["now", "between waves", "restart"]


class Label(BaseModel):
    group: str
    label: str
    help: str = ""
    step: float | None = None  # with one, it is a slider
    choices: dict[str, str] = {}
    applies: Applies = "now"
    hosted: bool = False
    own_pc: bool = False


class _Labels(BaseModel):
    fields: dict[str, Label]
    presets: list[Preset]


@cache
def labels() -> _Labels:
    return _Labels.model_validate(tomllib.loads(Path(__file__).with_name("form.toml").read_text("utf-8")))


def keys_that_apply(when: Applies) -> set[str]:
    return {key for key, label in labels().fields.items() if label.applies == when}


def hosted_keys() -> set[str]:
    return {key for key, label in labels().fields.items() if label.hosted}


def own_pc_keys() -> set[str]:
    return {key for key, label in labels().fields.items() if label.own_pc}


def shown_settings(settings: Settings, picture: Mapping[str, Any]) -> dict[str, Any]:
    values = without_secrets(settings)
    values["overlay"] |= picture
    return values


def form_fields(
    settings: Settings,
    picture: Mapping[str, Any],
    locks: Mapping[str, str],
    keys: Collection[str],
    pending: Collection[str] = (),
) -> list[FormField]:
    values, defaults = flat(shown_settings(settings, picture)), flat(without_secrets(Settings()))
    fields = []
    for key, label in ((key, label) for key, label in labels().fields.items() if key in keys):
        shape = shape_of(Settings).at(key.split("."))
        assert shape, f"{key} is no setting"
        value: Any = values[key] if key in values else bool(by_key(settings)[key])
        least, most = (limit if math.isfinite(limit) else None for limit in (shape.least, shape.most))
        fields.append(
            FormField(
                **label.model_dump(exclude={"hosted", "own_pc"}),
                key=key,
                kind=shape.kind,
                least=least,
                most=most,
                value=_changed_part(value, defaults[key]) if shape.kind == "keys" else value,
                is_default=value == defaults.get(key, False) or key == "overlay.layout",
                secret=key not in values,
                locked_by=locks.get(key, ""),
                is_pending=key in pending,
            )
        )
    return fields


def effect_names(catalog: Catalog) -> list[EffectName]:
    return [
        EffectName(name=name, title=it.name, points=it.points) for name, it in catalog.content.effects.items()
    ]


def _changed_part(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value != defaults[key]}


def changed_choices(
    given: Given, choices: Choices, changes: Mapping[str, Any], catalog: Catalog, *, hosted: bool = False
) -> tuple[Choices, dict[str, Any]]:
    """The choices with `changes` made, and apart from them the picture's. Raises MistakesError."""
    asked, (_, left_out) = flat(changes), given.with_usable(choices)
    if wrong := [name for name, it in changes.items() if name != "triggers" and not isinstance(it, dict)]:
        raise MistakesError([Mistake((wrong[0],), 'send a section of keys, as {"overlay": {"scale": 1.5}}')])
    after = {key: value for key, value in (choices | asked).items() if value is not None}
    usable = {key: value for key, value in after.items() if key in asked or key not in left_out}
    # Without the locks, so that a wrong value is called wrong whether or not its key is locked.
    settings = Given(given.settings).with_choices(
        {k: v for k, v in usable.items() if k in asked or k not in given.locks}
    )
    if refused := [
        *_not_theirs(asked, given, hosted=hosted),
        *clashes(settings, catalog, asked),
        *(_traps(settings, asked) if hosted else ()),
    ]:
        raise MistakesError(refused)
    if ("overlay.layout" in asked and "layout" not in settings.overlay.model_fields_set) or asked.get(
        "overlay.layout"
    ) == "auto":
        raise MistakesError([Mistake(("overlay", "layout"), 'write "lane", "strip" or "arena"')])
    picture = {key.removeprefix("overlay."): by_key(settings)[key] for key in asked.keys() & PICTURE}
    return {key: value for key, value in after.items() if key not in PICTURE}, picture


def _not_theirs(asked: Choices, given: Given, *, hosted: bool) -> Iterator[Mistake]:
    for key in asked:
        path = key.split(".", 1)
        if key in given.locks:
            yield Mistake(path, f"this is set by {given.locks[key]}, and can be changed only there")
        elif hosted and key not in hosted_keys():
            yield Mistake(path, "this is your host's to set, or is set on your own PC")
        elif key not in labels().fields and path[0] != "webhooks":
            yield Mistake(path, "this can be set only in config.toml")


def _traps(settings: Settings, asked: Choices) -> Iterator[Mistake]:
    """A host's heroes play in many channels, so no streamer may turn a viewer's plain talk into spending."""
    if "chat.prefix" in asked and not set(settings.chat.prefix) <= set(_PREFIX_SIGNS):
        yield Mistake(("chat", "prefix"), f"on a host, write it with these signs alone: {_PREFIX_SIGNS}")
    if "chat.aliases" in asked and not set(settings.chat.aliases.values()) <= set(_FREE_COMMANDS):
        yield Mistake(("chat", "aliases"), f"on a host, your own words can be for {either(_FREE_COMMANDS)}")


def clashes(settings: Settings, catalog: Catalog, among: Collection[str]) -> Iterator[Mistake]:
    """Mistakes in these keys that only the content can show."""
    if words := [key for key in among if key in ("chat.prefix", "chat.aliases", "chat.disabled")]:
        try:
            parser_for(catalog, settings)
        except InputError as error:
            key, _, cause = str(error).rstrip(".").partition(": ")
            yield Mistake(key.split("."), cause) if cause else Mistake(words[0].split("."), key)
        if settings.chat.prefix.startswith("/") and "chat.prefix" in among:
            yield Mistake(("chat", "prefix"), "Twitch keeps lines that start with / for its own commands")
    effects, taken = catalog.content.effects, set[object]()
    for place, trigger in enumerate(settings.triggers if "triggers" in among else ()):
        if trigger.effect not in effects:
            cause = f"there is no such effect{suggestion(trigger.effect, list(effects))}"
            yield Mistake(("triggers", place, "effect"), cause)
            continue
        is_reward = trigger.on == "reward"
        mark = (trigger.title or effects[trigger.effect].name).casefold() if is_reward else trigger.at_least
        if (trigger.on, mark) in taken:
            yield Mistake(("triggers", place), f"another has the same {'title' if is_reward else 'size'}")
        taken.add((trigger.on, mark))

"""The dashboard's choices, laid under whatever the file, a variable or a flag sets away from its default.

Keys are dotted, as "chat.prefix". A list or a table of names is one value.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, SecretStr

from app.config import Settings
from app.key_mistakes import MistakesError, checked

Choices = dict[str, Any]


@dataclass(frozen=True)
class Given:
    """The settings before any choice. `locks` names what set each key that is not at its default."""

    settings: Settings
    locks: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def all_by(cls, settings: Settings, source: str) -> "Given":
        return cls(settings, dict.fromkeys(changed_keys(settings), source))

    def with_choices(self, choices: Mapping[str, Any]) -> Settings:
        """Raises MistakesError."""
        written = nested({key: value for key, value in choices.items() if key not in self.locks})
        values = {name: _own(getattr(self.settings, name)) for name in self.settings.model_fields_set}
        for name, value in written.items():
            values[name] = (
                values.get(name, {}) | value if isinstance(value, dict) and name != "triggers" else value
            )
        return checked(Settings, values, written)

    def with_usable(self, choices: Mapping[str, Any]) -> tuple[Settings, list[str]]:
        """And the keys that are left out, such as a newer release's."""
        usable: Choices = {}
        for key, value in choices.items():
            try:
                self.with_choices(usable | {key: value})
            except MistakesError:
                continue
            usable[key] = value
        return self.with_choices(usable), [key for key in choices if key not in usable]


def flat(sections: Mapping[str, Any]) -> Choices:
    values: Choices = {}
    for name, section in sections.items():
        if isinstance(section, Mapping) and name != "triggers":
            values |= {f"{name}.{key}": value for key, value in section.items()}
        else:
            values[name] = section
    return values


def nested(values: Mapping[str, Any]) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    for dotted, value in values.items():
        name, has_key, key = dotted.partition(".")
        if not has_key:
            sections[name] = value
        elif isinstance(sections.setdefault(name, {}), dict):
            sections[name][key] = value
    return sections


def by_key(settings: Settings) -> Choices:
    return flat(
        {
            name: dict(iter(section)) if isinstance(section, BaseModel) else section
            for name, section in settings
        }
    )


def changed_keys(settings: Settings, base: Settings | None = None) -> Iterator[str]:
    before = {key: _compared(value) for key, value in by_key(base or Settings()).items()}
    return (key for key, value in by_key(settings).items() if before.get(key) != _compared(value))


def without_secrets(model: BaseModel) -> dict[str, Any]:
    """A secret is known by its type, so one that is added later is left out too."""
    values = model.model_dump(mode="json")
    for key, inner in model:
        if SecretStr.__name__ in repr(type(model).model_fields[key].annotation):
            del values[key]
        elif isinstance(inner, BaseModel):
            values[key] = without_secrets(inner)
        elif isinstance(inner, dict):
            values[key] |= {
                name: without_secrets(it) for name, it in inner.items() if isinstance(it, BaseModel)
            }
    return values


def _own(section: Any) -> Any:
    return (
        {key: getattr(section, key) for key in section.model_fields_set}
        if isinstance(section, BaseModel)
        else section
    )


def _compared(value: Any) -> Any:
    return value.model_dump() if isinstance(value, BaseModel) else value

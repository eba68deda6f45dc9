"""Settings from environment variables: CHATKEEP_<SECTION>__<KEY>."""

import os
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from app.toml_files import InputError, suggestion
from app.toml_syntax import DEEPEST

ENV_PREFIX = "CHATKEEP_"


def read_variables(model: type[BaseSettings]) -> dict[str, Any]:
    """Raises InputError."""
    _refuse_misspelt(model)
    try:
        return EnvSettingsSource(model, env_prefix=ENV_PREFIX, env_nested_delimiter="__")()
    except SettingsError as error:
        raise InputError(
            f'{ENV_PREFIX} variables: {error}. Write a list as JSON, such as ["one", "two"].'
        ) from None
    except RecursionError:
        raise InputError(f"{ENV_PREFIX} variables: lists go at most {DEEPEST} deep.") from None


def _refuse_misspelt(model: type[BaseModel]) -> None:
    """A variable that is meant for a setting and names none would be ignored without a word."""
    known = [name for name in _names(model) if "__" in name]
    for variable in sorted(os.environ):
        name = variable.lower().removeprefix(ENV_PREFIX.lower())
        meant = "__" in name or name.partition("_")[0] in model.model_fields
        if variable.upper().startswith(ENV_PREFIX) and meant and name not in known:
            raise InputError(f"{variable}: unknown variable{suggestion(name, known, _variable_for)}")


def _names(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        inner = field.annotation
        if not get_args(inner) and isinstance(inner, type) and issubclass(inner, BaseModel):
            yield from (f"{name}__{key}" for key in _names(inner))


def _variable_for(key: str) -> str:
    return ENV_PREFIX + key.upper()

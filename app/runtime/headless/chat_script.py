"""Read the file of chat lines that `simulate --chat` plays."""

import json
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from app.toml_files import InputError, read_text

_EXAMPLE = '{"at": 1.5, "user_id": "42", "name": "ada", "text": "!join"}'


class ScriptLine(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)
    at: float = Field(ge=0, le=1e9)
    user_id: str = Field(min_length=1, max_length=100)
    name: str = Field(default="", max_length=100)
    text: str

    @property
    def at_ms(self) -> int:
        return round(self.at * 1000)


def read_chat(path: Path) -> list[ScriptLine]:
    """In order of time; lines of one moment keep the file's order. Raises InputError."""
    lines = []
    for number, raw in enumerate(read_text(path).split("\n"), 1):
        if not raw.strip():
            continue
        try:
            lines.append(ScriptLine.model_validate(json.loads(raw)))
        except ValidationError as error:
            problem = error.errors()[0]
            cause = f"{problem['loc'][0]}: {problem['msg']}" if problem["loc"] else f"write it as {_EXAMPLE}"
            raise InputError(f"{path}: line {number}: {cause}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}: line {number} is not JSON: {getattr(error, 'msg', 'too large')}."
            ) from None
    return sorted(lines, key=lambda line: line.at_ms)

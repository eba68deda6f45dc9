"""The kinds of value that content's keys take, and what every entry has in common."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from app.key_shapes import in_files, takes

SLOTS = 4
LONGEST_ABOUT = 24
_SPAN = "[lowest, highest], whole numbers from 0 to 1000000"


def _low_then_high(span: tuple[int, int]) -> tuple[int, int]:
    if not 0 <= span[0] <= span[1] <= 1_000_000:
        raise ValueError(f"write {_SPAN}")
    return span


def _typeable(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name.islower()):
        raise ValueError("a name here holds lower-case letters, digits and _, and starts with a letter")
    return name


Id = Annotated[str, AfterValidator(_typeable)]
_End = Annotated[int, in_files(minimum=0, maximum=1_000_000)]
Span = Annotated[tuple[_End, _End], AfterValidator(_low_then_high), takes(_SPAN)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, le=1000)]
Positive = Annotated[float, Field(gt=0, le=1000)]
# The rules divide by these.
Divisor = Annotated[Positive, in_files(minimum=0.000001)]
# What is added to a stored total again and again.
Income = Annotated[int, Field(ge=0), in_files(maximum=10**12)]
Count = Annotated[int, Field(ge=1, le=10_000_000)]
Milliseconds = Annotated[int, Field(ge=0, le=3_600_000)]
Layer = Literal["ground", "air"]
StanceName = Literal["normal", "siege"]
Aim = Literal["enemy", "around", "ally", "allies", "self"]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Named(Entry):
    name: str = Field(min_length=1, max_length=40)


# Wording is left out of a dump, and so out of the content's hash and of what an overlay is sent. Changing it
# restarts no saved wave, and a released overlay or worker, which refuses unknown keys, never meets it.
class Called(Entry):
    """An entry that viewers name in chat. `words` are what else they call it, beside its id and its name."""

    words: tuple[Annotated[str, Field(min_length=1, max_length=40)], ...] = Field(
        (), max_length=50, exclude=True
    )


class Described(Called):
    """`about` says what it does. Left out, that is worked out from its figures."""

    about: str = Field("", max_length=LONGEST_ABOUT, exclude=True)

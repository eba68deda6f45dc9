"""How the streamer wants the game shown, and the arena's standings. Both renderers are given these."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, structs

Layout = Literal["lane", "strip", "arena"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
Ground = Literal["auto", "none", "solid"]
Grid = Literal["auto", "always", "never"]
Side = Literal["left", "right"]
LONGEST_MESSAGE = 120


class Picture(Struct, frozen=True):
    """The `[overlay]` keys that change live. `OverlaySettings` has their limits."""

    scale: float = 1.0
    ground: Ground = "auto"  # auto is none in the lane, and solid in the others
    grid: Grid = "auto"
    # In percent of the frame's width, or of its height for the bottom.
    margin_left: float = 0.0
    margin_right: float = 0.0
    margin_bottom: float = 0.0
    keep_side: Side = "left"
    hide_when_empty: bool = False
    message: Annotated[str, Meta(max_length=LONGEST_MESSAGE)] = ""  # the arena's
    usual_layout: Literal["lane", "strip"] = "strip"  # where a switch from the arena returns to
    sound: bool = False  # a setting alone, here for the Browser Source

    def following(self, before: "Picture", after: "Picture") -> "Picture":
        """With each value that differs between those two as it is `after`."""
        old, new = structs.asdict(before), structs.asdict(after)
        return structs.replace(self, **{key: value for key, value in new.items() if value != old[key]})


PICTURE_KEYS = tuple(key for key in Picture.__struct_fields__ if key not in ("usual_layout", "sound"))


class Standing(Struct, frozen=True, array_like=True):
    """A row of the channel's leaderboard."""

    name: str
    level: int
    xp: int

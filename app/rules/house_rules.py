"""The streamer's hooks, which change or cancel an order before any unit takes it."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from app.rules.field import CELLS, ZONES, Point, cell_at

T = TypeVar("T")
Walk = Literal["move", "attack_move", "patrol"]
Verb = Literal["move", "attack_move", "patrol", "attack", "hold", "gather", "return", "build", "repair"]
Sender = Literal["chat", "web", "streamer", "tactic", "ai"]
WALKS = ("move", "attack_move", "patrol")


def _plain(value: object) -> object:
    return value.strip().lower().replace("-", "_") if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [_plain(one) for one in (value if isinstance(value, list | tuple) else [value])]


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Match(_Table):
    """An empty key matches anything."""

    type: OneOrMore[Verb] = ()
    sender: OneOrMore[Sender] = ()
    place: OneOrMore[str] = ()
    queued: bool | None = None

    @model_validator(mode="after")
    def _places_exist(self) -> Self:
        if any(place not in CELLS and place not in ZONES for place in self.place):
            raise ValueError(f"a place is {', '.join(ZONES)}, or a cell from a1 to l4")
        return self


class Change(_Table):
    type: Annotated[Walk | None, BeforeValidator(_plain)] = None
    queued: bool | None = None


class HouseRule(_Table):
    on: Annotated[Literal["order", "rally"], BeforeValidator(_plain)] = "order"
    match: Match = Match()
    set: Change = Change()
    cancel: bool = False

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if self.cancel == (self.set != Change()):
            raise ValueError("give either set or cancel = true")
        if self.set.type and not set(self.match.type) <= set(WALKS):
            raise ValueError("only move, attack_move and patrol can be changed into each other")
        return self


class Ruling(NamedTuple):
    verb: Verb
    queued: bool


def rule_on(
    rules: Iterable[HouseRule], on: str, verb: Verb, *, sender: Sender, point: Point | None, queued: bool
) -> Ruling | None:
    """None if it is cancelled. Each rule runs once, on what the rules before it left."""
    for rule in rules:
        match = rule.match
        cells = [cell_at(ZONES[place]) if place in ZONES else place for place in match.place]
        if (
            rule.on == on
            and verb in (match.type or (verb,))
            and sender in (match.sender or (sender,))
            and match.queued in (None, queued)
            and (not cells or (point is not None and cell_at(point) in cells))
        ):
            if rule.cancel:
                return None
            verb = rule.set.type if rule.set.type and verb in WALKS else verb
            queued = queued if rule.set.queued is None else rule.set.queued
    return Ruling(verb, queued)

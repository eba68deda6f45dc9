"""Orders one after another: `goto c3 then hold`."""

from itertools import groupby
from typing import Literal

from pydantic import Field

from app.rules.commands.arguments import OtherUsageError
from app.rules.commands.base import BaseCommand, Context, Keyword, Reading, Typed, Words
from app.rules.commands.orders import AnyOrder

THEN = "then"
MOST_ORDERS = 5


def _usage(context: Context) -> str:
    orders = context.reworded("goto c3", "hold", "march c3", "attack", "gather", "patrol c3", "stop")[:2]
    if len(orders) < 2:
        return ""
    return f"{' then '.join(orders)}, with up to {MOST_ORDERS} orders"


class Chain(BaseCommand):
    """Each order after the first is queued behind the one before it."""

    type: Literal["chain"] = "chain"
    orders: tuple[AnyOrder, ...] = Field(min_length=2, max_length=MOST_ORDERS)

    keywords = (
        Keyword(
            THEN, usage=_usage, about=("!goto gate then ~hold does both", "Up to 5 orders, one after another")
        ),
    )
    safe_to_guess = True

    @classmethod
    def read(cls, typed: Typed) -> Reading:
        first, *rest = _orders(typed.args, typed.context)
        return _joined([first.model_copy(update={"queued": True}), *rest]), len(typed.args)

    def steps(self) -> list[AnyOrder]:
        return [self.orders[0], *(order.model_copy(update={"queued": True}) for order in self.orders[1:])]

    def spelling(self) -> str:
        return " ".join(order.spelling() for order in self.steps())


def read_orders(context: Context, first: str, args: Words) -> Reading:
    """A line that starts with the order whose word is `first`, and may go on with `then`."""
    if THEN not in args:
        return context.steps[first](args)
    # No words count as taken, since a chain needs the prefix.
    return _joined(_orders([first, *args], context)), 0


def _orders(words: Words, context: Context) -> list[BaseCommand]:
    parts = [list(part) for is_then, part in groupby(words, THEN.__eq__) if not is_then]
    try:
        return [context.steps[part[0].lstrip("!")](part[1:])[0] for part in parts]
    except KeyError:
        raise OtherUsageError(THEN) from None


def _joined(orders: list[BaseCommand]) -> BaseCommand:
    if len(orders) > MOST_ORDERS:
        raise OtherUsageError(THEN)
    return Chain.model_validate({"orders": orders}) if len(orders) > 1 else orders[0]

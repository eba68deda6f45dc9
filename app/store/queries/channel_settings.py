"""Queries on what a hosted channel's streamer chose on the dashboard."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection, select, update

from app.store.database import quick_read
from app.store.tables import tenures

Choices = dict[str, Any]


@quick_read
def load(connection: Connection, channel: str) -> Choices:
    return connection.scalar(select(tenures.c.settings).where(tenures.c.channel == channel)) or {}


def change(connection: Connection, channel: str, edit: Callable[[Choices], Choices]) -> Choices:
    mine = tenures.c.channel == channel
    choices = edit(connection.scalar(select(tenures.c.settings).where(mine).with_for_update()) or {})
    connection.execute(update(tenures).where(mine).values(settings=choices))
    return choices

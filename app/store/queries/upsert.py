"""An insert that another server may be making at the same moment."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import Connection, Executable, Table
from sqlalchemy.dialects import postgresql, sqlite


@cache
def _statement(dialect: str, table: Table) -> Executable:
    return (
        postgresql.insert(table) if dialect == "postgresql" else sqlite.insert(table)
    ).on_conflict_do_nothing()


def insert_if_new(connection: Connection, table: Table, row: Mapping[str, Any]) -> None:
    connection.execute(_statement(connection.dialect.name, table), row)

"""`backup`, `restore`, `export`, `forget` and `doctor`."""

import typer


def register(cli: typer.Typer) -> None:
    """Add the commands that look after the data folder."""

"""Text for a terminal, from logs and names that nobody vouches for."""

from collections.abc import Iterable, Mapping, Sequence

_NEVER_REACHED_WIDTH = 2**30


def printable(text: str) -> str:
    """Escapes, line breaks and changes of direction are spelled out."""
    return "".join(sign if sign.isprintable() else sign.encode("unicode_escape").decode() for sign in text)


def table(
    heading: Sequence[str],
    rows: Iterable[Sequence[str | int]],
    *,
    least_widths: Mapping[int, int] | None = None,
) -> list[str]:
    """Columns of numbers are set to the right. No cell is cut, wrapped or read as markup."""
    # Only here, since every process of the game loads this module.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body, grid = list(rows), Table.grid(padding=(0, 2))
    for place, cell in enumerate(body[0] if body else heading):
        grid.add_column(
            justify="right" if isinstance(cell, int) else "left", min_width=(least_widths or {}).get(place)
        )
    for row in filter(None, (heading, *body)):
        grid.add_row(*(Text(printable(str(cell))) for cell in row))
    lines = Console(width=_NEVER_REACHED_WIDTH, height=1).render_lines(grid, pad=False)
    return ["".join(segment.text for segment in line).rstrip() for line in lines]

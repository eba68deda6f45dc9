"""Text for a terminal, from logs and names that nobody vouches for."""

from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Escapes, line breaks and changes of direction are spelled out."""
    return "".join(sign if sign.isprintable() else sign.encode("unicode_escape").decode() for sign in text)


def table(heading: Sequence[str], rows: Iterable[Sequence[str | int]]) -> list[str]:
    """Columns of numbers are set to the right."""
    body = list(rows)
    is_number = [isinstance(cell, int) for cell in (body[0] if body else heading)]
    cells = [[printable(str(cell)) for cell in row] for row in (heading, *body)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, is_number, strict=True)
        ).rstrip()
        for row in cells
    ]

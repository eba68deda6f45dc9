"""One line of the benchmark's table, and the table as Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass

VERDICTS = {True: "met", False: "missed", None: ""}


@dataclass(frozen=True)
class Row:
    what: str
    figure: str
    yardstick: str = ""
    target: str = ""
    met: bool | None = None
    """None for a figure that is only reported."""


def markdown(rows: Iterable[Row]) -> str:
    lines = ["| What | Figure | Yardstick | Target | Result |", "|---|---|---|---|---|"]
    for row in rows:
        verdict = VERDICTS[None if row.met is None else bool(row.met)]
        lines.append(f"| {row.what} | {row.figure} | {row.yardstick} | {row.target} | {verdict} |")
    return "\n".join(lines)


def at_most(what: str, figure: str, yardstick: str, times: float, most: float) -> Row:
    """For a figure that is `times` its yardstick."""
    return Row(what, f"{figure}, {times:.2f} times", yardstick, f"at most {most:g} times", times <= most)

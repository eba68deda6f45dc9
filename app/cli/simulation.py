"""`chatkeep simulate`."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from app.cli.options import ConfigFile, DataDir, at_home, finite, settings_with


def simulate(
    seconds: Annotated[
        float | None, Option(callback=finite, help="Game time. Default: 60 past the last chat line.")
    ] = None,
    chat: Annotated[Path | None, Option(callback=at_home, help="Chat to play, a JSON object a line.")] = None,
    viewers: Annotated[
        int | None, Option(min=0, max=20_000, help="Simulated viewers. Default: 5 with no chat.")
    ] = None,
    seed: Annotated[int, Option(help="The same seed gives the same output.")] = 0,
    quiet: Annotated[bool, Option("--quiet", help="Print the summary alone.")] = False,
    config: ConfigFile = None,
    data_dir: DataDir = None,
    steering: Annotated[
        float | None,
        Option(min=0, max=1, callback=finite, help="This share answers each crisis. The rest only join."),
    ] = None,
    date: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The calendar's day. Default: 2026-01-05."),
    ] = None,
) -> None:
    """Play on a fake clock, with no window or network, and print JSON lines."""
    settings = settings_with(config)
    from app.rules.chronicle.calendar import FIRST_DAY
    from app.runtime.headless.simulate import run_simulation

    asyncio.run(
        run_simulation(
            settings,
            data_dir,
            seconds=seconds,
            chat=chat,
            viewers=viewers,
            seed=seed,
            quiet=quiet,
            steering=steering,
            day=date.date() if date else FIRST_DAY,
        )
    )

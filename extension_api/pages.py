"""The web pages and their files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import web


def add_pages(app: web.Application, art: Callable[[], tuple[bytes, dict[str, Any]]]) -> None:
    if (folder := Path(__file__).with_name("web")).is_dir():
        app.router.add_static("/web", folder)

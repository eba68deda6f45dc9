"""The docs lead where they say, and every package says what it is for."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE = ("app", "overlay", "chat_bot", "extension_api")


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links(page):
    found = (link.partition("#") for link in re.findall(r"\]\(([^)]+)\)", prose(page)) if "://" not in link)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_every_path_leads_somewhere(page):
    broken = [
        (to, anchor)
        for to, anchor in links(page)
        if not to.exists() or (anchor and anchor not in anchors(to))
    ]
    paths = re.findall(rf"`((?:{'|'.join(SOURCE)}|tests|docs)/[a-z_/.]+)`", prose(page))

    assert broken + [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {to for to, _ in links(PAGES[0])} == set()


def test_every_page_that_the_settings_and_the_source_name_exists():
    files = [ROOT / "config.toml", *(file for package in SOURCE for file in (ROOT / package).rglob("*.py"))]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text("utf-8"))}

    assert named and [page for page in named if not (ROOT / page).exists()] == []


def test_every_package_says_what_belongs_in_it():
    inits = [init for package in SOURCE for init in (ROOT / package).rglob("__init__.py")]

    assert inits and [init for init in inits if not ast.get_docstring(ast.parse(init.read_bytes()))] == []

"""A released program, as it was written. This file alone uses the old names, on purpose."""

import importlib
import subprocess
import sys
import time
from pkgutil import resolve_name

import pytest

from app.compat.finder import TABLE
from tests.releases.python_api import has_member
from tests.releases.recordings import ROOT


def test_an_old_path_is_the_very_module_that_it_became():
    from app.store import periods as old
    from app.store.queries import periods

    assert old is periods is importlib.import_module("app.store.periods")


@pytest.mark.parametrize("first", ["chat_bot.parser", "overlay.sim.still", "app.hosting.notes"])
def test_an_old_path_works_as_a_programs_first_import_and_loads_no_retired_code(first):
    program = f"import {first}, sys; sys.exit(any('retired' in name for name in sys.modules))"

    assert subprocess.call([sys.executable, "-c", program], cwd=ROOT) == 0


def test_every_renamed_attribute_leads_to_one_that_exists():
    renamed = [
        (owner, new.partition(".")[0])
        for owner, rows in TABLE["attributes"].items()
        for new in rows.values()
        if ":" not in new
    ]

    assert [row for row in renamed if not has_member(resolve_name(row[0]), row[1])] == []


async def test_a_released_program_opens_plays_watches_saves_and_resumes_a_battle(tmp_path):
    from app.cli.rig import Rig
    from app.master.desk import Desk
    from app.master.resuming import write_save
    from app.rewards.bookkeeper import Bookkeeper

    from app.config import Settings
    from app.content.loader import load_catalog
    from app.master.host import Host
    from app.rules.viewer import Viewer

    views, save, catalog = [], tmp_path / "battle.save", load_catalog()
    async with Rig.open(catalog, Settings(), seed=1) as rig:
        rig.publishes = True
        rig.host.watch(lambda view, *, is_cast: views.append(is_cast))
        rig.chat.hear(Viewer("42", "Ada"), "!join")
        for _ in range(30):
            await rig.tick()
        assert isinstance(rig.host.desk, Desk) and isinstance(rig.bookkeeper, Bookkeeper)
        assert (await rig.host.desk.profile_of("42")).name == "Ada"
        assert rig.host.battle.assault is None and rig.host.battle.garrison.keep.hp
        assert set(views) == {True, False}
        write_save(save, rig.host.battle, time.time())

        host = await Host.open(
            "demo", catalog, Settings(), rig.database, clock=lambda: 0, seeds=lambda: 1, save=save
        )

        assert (list(host.battle.roster.heroes), save.exists()) == (["42"], False)
        await Bookkeeper(books=host, database=rig.database, relay=rig.relay).settle(0)


async def test_postings_still_claim_the_heroes_of_the_host_that_they_are_given():
    from app.cli.rig import Rig
    from app.hosting.postings import Postings

    from app.config import Settings
    from app.content.loader import load_catalog
    from app.rules.viewer import Viewer
    from app.store import posts

    async with Rig.open(load_catalog(), Settings(), seed=1) as rig:
        postings = Postings(rig.host, posted=[], recall=None)
        rig.chat.hear(Viewer("42", "Ada"), "!join")
        await rig.tick()
        assert list(await rig.database.run(posts.posted, "demo")) == ["42"]

        await postings.let_go("42")

        assert await rig.database.run(posts.posted, "demo") == {}

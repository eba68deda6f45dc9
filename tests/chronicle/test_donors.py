"""A donor who is forgotten or barred leaves the monument, and takes nobody else's gift along."""

import time

import pytest

from app.admin.forget import forget_viewer
from app.config import Settings
from app.master.saves.checkpoints import write_save
from app.store.database import store_url
from tests.support import arena
from tests.support.chronicle import CONTENT

PRICE = CONTENT.rooms["monument"].gold


@pytest.fixture
def stream(besiege, tmp_path, monkeypatch):
    """Opens one data folder, with the content that `forget` writes a save for."""
    monkeypatch.setattr(arena, "catalog_with", lambda *_: arena.built_in())
    files = {"database_url": store_url("", tmp_path), "save": tmp_path / "battle-demo.save"}
    return lambda **options: besiege(0, break_seconds=60, **files, **options)


def close(town, folder):
    town.rig.part()
    town.wait(town.rig.stop())
    write_save(folder / "battle-demo.save", town.battle, time.time())
    town.close()


def names(town):
    return [banner.name for banner in town.world.banners.values()]


def with_a_monument(town):
    town.join("Zelda", gold=PRICE)
    town.chat("Zelda", f"!donate {PRICE}")
    town.run(1100)
    town.chat("Zelda", "!leave")
    assert names(town) == ["Zelda"]
    return town


def test_a_donor_of_an_earlier_stream_is_forgotten_by_the_saved_battle_too(stream, tmp_path):
    with_a_monument(stream()).close()
    town = stream()
    town.join("bob")
    town.run(600)
    assert names(town) == ["Zelda"]
    close(town, tmp_path)
    assert "They were in a saved battle" in forget_viewer(Settings(), tmp_path, "Zelda")
    town = stream()
    assert (names(town), town.battle.town.chronicle.rooms) == ([], {"monument": 1})


@pytest.mark.parametrize(("blocklist", "shown"), [(["zelda"], []), ([], ["Zelda"])])
def test_a_name_that_is_barred_between_streams_comes_down_though_the_game_is_paused(
    stream, tmp_path, blocklist, shown
):
    town = with_a_monument(stream())
    town.moderate("!keep pause")
    close(town, tmp_path)
    town = stream(chat={"name_blocklist": blocklist})
    town.run(200)
    assert names(town) == shown


@pytest.mark.parametrize("how", ["block", "blocklist"])
def test_a_name_that_is_barred_in_a_pause_comes_down_at_once(stream, how):
    town = with_a_monument(stream())
    town.moderate("!keep pause")
    if how == "block":
        town.moderate("!keep block Zelda")
    else:
        town.rig.host.moderation.reconfigure(Settings(chat={"name_blocklist": ["zelda"]}))
    town.run(200)
    assert names(town) == []


@pytest.mark.parametrize("is_saved", [True, False])
def test_forgetting_one_donor_keeps_the_gift_of_another_that_was_waiting(stream, tmp_path, is_saved):
    town = stream()
    for name in ("ann", "bob"):
        town.join(name, gold=500)
    town.chat("ann", "!donate 500")
    town.run(600)
    town.start_wave()
    town.chat("bob", "!donate 500")
    share = town.battle.town.chronicle.room_share
    close(town, tmp_path)
    if not is_saved:
        (tmp_path / "battle-demo.save").unlink()
    forget_viewer(Settings(), tmp_path, "ann")
    town = stream()
    town.chat("bob", "!join")
    town.run(600)
    assert town.battle.town.chronicle.room_share == pytest.approx(2 * share) != 0

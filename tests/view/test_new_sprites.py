"""A PNG with a name of its own, for a monster, a class or a building that a streamer has added."""

import asyncio
import json
import logging
from random import Random

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer, unused_port
from PIL import Image

from app.config import Settings
from app.runtime.api.local_channel import web_art
from app.runtime.hosted.served_art import fetch_sprites
from app.runtime.sprites import warn_of_missing_art
from app.runtime.wiring import catalog_for
from app.toml_files import InputError
from extension_api.pages import add_pages
from overlay.art.atlas import bake
from overlay.art.export import web_atlas
from overlay.art.new_sprites import MOST_NEW, STATES, served_sprites
from overlay.art.replacements import atlas_with
from tests.support.scenes import hero, monster, scene
from tests.view.test_replacements import TEAL, colours, cutter
from tests.view.test_window import job, pixels, play

RED = (255, 0, 0, 255)


def draw(file, size=(64, 64), colour=TEAL):
    Image.new("RGBA", size, colour).save(file, "PNG")


def cut(atlas, name):
    x, y, width, height = (atlas.cells[name][:4] * atlas.density).astype(int)
    return atlas.pixels[y : y + height, x : x + width]


def test_a_new_png_gets_every_state_and_leaves_the_rest_of_the_art_alone(tmp_path):
    draw(tmp_path / "MyCat.PNG")
    picture, built_in = cutter(tmp_path), cutter(None)
    assert colours(picture("mycat")) == colours(picture("mycat.step")) == {TEAL}
    assert colours(picture("mycat.damaged")) == {(0, 144, 144, 255)}
    assert all(np.array_equal(picture(name)[::4, ::4], built_in(name)) for name in bake().cells)
    sprite = web_atlas(tmp_path)[1]["sprites"]["mycat"]
    assert (sprite["building"], sprite["weapon"], sprite["complexions"]) == (None, None, 0)


def test_one_whose_name_a_release_has_taken_still_shows(tmp_path):
    for state in STATES:
        draw(tmp_path / f"ash_imp{state}.png")
    assert TEAL in colours(cutter(tmp_path)("ash_imp"))


@pytest.mark.parametrize(
    ("drawn", "shown"),
    [((16, 9), (16, 9)), ((512, 512), (20, 20)), ((400, 100), (28, 7)), ((1, 900), (6, 20))],
)
def test_a_small_one_keeps_its_pixels_and_a_large_one_its_shape_without_the_margin(tmp_path, drawn, shown):
    page = Image.new("RGBA", (1000, 1000))
    page.paste(TEAL, (30, 40, 30 + drawn[0], 40 + drawn[1]))
    page.save(tmp_path / "mycat.png")
    atlas = atlas_with(tmp_path)
    assert tuple(atlas.cells["mycat"][2:4]) == shown
    assert cut(atlas, "mycat")[[0, -1], :, 3].any(axis=1).all()


def test_the_most_new_sprites_each_keep_their_own_pictures_and_one_more_is_refused(tmp_path):
    wanted = {
        f"cat{number}{state}": (number, place, 9, 255)
        for number in range(MOST_NEW)
        for place, state in enumerate(STATES)
    }
    for name, colour in wanted.items():
        draw(tmp_path / f"{name}.png", (28, 20), colour)
    atlas = atlas_with(tmp_path)
    assert {name: colours(cut(atlas, name)) for name in wanted} == {n: {c} for n, c in wanted.items()}
    draw(tmp_path / "dog.png")
    with pytest.raises(InputError, match="51 new sprites, and the limit is 50"):
        atlas_with(tmp_path)


@pytest.mark.parametrize(
    ("file", "sprite", "said"),
    [
        ("mycat.png", "", []),
        ("tom.png", "tom", []),
        ("Tom.png", "Tom.png", ['mycat has no picture. Write sprite = "tom".']),
        ("goblin.png", "", ["mycat has no picture. Put mycat.png in the folder that overlay.sprites names"]),
        ("chest.png", "chest", ["mycat has no picture. The game uses the name chest for something else"]),
        ("gobblin.png", "rat", ["gobblin.png is not shown. Did you mean goblin.png?"]),
        ("my cat.png", "", ["mycat has no picture.", "my cat.png is not shown. Did you mean mycat.png?"]),
    ],
)
def test_the_start_says_where_the_content_and_the_pictures_do_not_meet(tmp_path, file, sprite, said):
    draw(tmp_path / file)
    cat = f'[monsters.mycat]\nname = "Cat"\nhp = 9\nweapons = ["teeth"]\nsprite = "{sprite}"\n'
    (tmp_path / "cat.toml").write_text(cat, encoding="utf-8")
    warnings = []
    catalog = catalog_for(Settings.model_validate({"content": {"folder": str(tmp_path)}}))
    warn_of_missing_art(catalog, warnings.append, str(tmp_path))
    assert len(warnings) == len(said)
    assert all(words in warning for words, warning in zip(said, warnings, strict=True))


def test_the_window_draws_it_on_the_ground_as_a_monster_and_larger_as_a_boss(display, tmp_path):
    draw(tmp_path / "mycat.png")
    shots = {role: tmp_path / "shots" / f"{role}.png" for role in ("monster", "boss")}
    (tmp_path / "shots").mkdir()
    jobs = [
        job(
            scene([monster("mycat", (60, 16), role=role), hero()]),
            shot,
            sprites=str(tmp_path),
            layout="arena",
        )
        for role, shot in shots.items()
    ]
    assert play(jobs, display).returncode == 0
    small, large = (np.argwhere((pixels(shot) == TEAL).all(axis=2)) for shot in shots.values())
    assert len(large) > 3 * len(small) > 3000
    assert abs(small[:, 0].max() - large[:, 0].max()) <= 3


async def test_a_hosted_window_takes_the_servers_new_sprites_unless_it_has_its_own(tmp_path):
    for folder in "host", "streamer":
        (tmp_path / folder).mkdir()
    draw(tmp_path / "host" / "mycat.png", (16, 9))
    draw(tmp_path / "host" / "mycat.step.png", (16, 9), RED)
    draw(tmp_path / "host" / "dog.png")
    draw(tmp_path / "streamer" / "dog.png", colour=RED)
    settings = Settings.model_validate({"overlay": {"sprites": str(tmp_path / "host")}})
    add_pages(app := web.Application(), lambda: web_art(settings))
    async with TestServer(app) as server:
        addresses = [f"http://127.0.0.1:{port}" for port in (unused_port(), server.port)]
        served = await asyncio.to_thread(fetch_sprites, addresses)
    atlas = atlas_with(tmp_path / "streamer", served)
    assert tuple(atlas.cells["mycat"][2:4]) == (16, 9)
    assert [colours(cut(atlas, name)) for name in ("mycat", "mycat.step", "dog")] == [{TEAL}, {RED}, {RED}]


def test_a_hosted_window_opens_without_them_if_no_server_answers(caplog):
    with caplog.at_level(logging.INFO):
        assert fetch_sprites([f"http://127.0.0.1:{unused_port()}"]) == {}
    assert "could not be fetched" in caplog.text


def test_any_damage_to_a_served_atlas_gives_sprites_or_a_refusal(tmp_path):
    draw(tmp_path / "mycat.png", (16, 9))
    (png, index), dice, refused = web_atlas(tmp_path), Random(1), 0
    for _ in range(60):
        cells = {name: list(cell) for name, cell in index["cells"].items() if "mycat" in name}
        cells[dice.choice(sorted(cells))][dice.randrange(6)] = dice.choice([-1, 0, 7, 8000, 10**12, None])
        damaged = index | {"cells": cells, "density": dice.choice([1, 1, 1, 4, 0])}
        try:
            served = served_sprites(png[: dice.choice([None, None, 40, 900])], json.dumps(damaged).encode())
        except ValueError:
            refused += 1
        else:
            assert "mycat" in atlas_with(None, served).cells
    assert 10 < refused < 60

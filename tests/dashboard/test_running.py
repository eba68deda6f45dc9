"""A running game, changed through the dashboard's routes and its files."""

import json
import os
import shutil
import signal

from PIL import Image

from tests.support.pc import ROOT
from tests.support.quick_content import write_quick_content

SLIME = '[monsters.slime]\nname = "Slime"\nhp = 5\nweapons = ["teeth"]\nfirst_wave = 99\n'


async def field(pc, key):
    return next(it for it in (await pc.get("/form"))["fields"] if it["key"] == key)


async def test_settings_apply_at_once_outlast_a_crash_and_follow_the_file(pc):
    async with pc.playing() as game:
        assert (await pc.call("PATCH", "/settings", {"chat": {"prefix": "?"}, "field": {"cap": 0}}))[0] == 422
        assert (await pc.get("/settings"))["chat"]["prefix"] == "!"

        await pc.change(chat={"prefix": "?"}, waves={"break_seconds": 600}, overlay={"scale": 1.5, "fps": 60})
        await pc.twitch.say("1", "Old", "!join")
        await pc.twitch.say("2", "New", "?join")
        overview = await pc.shows(hero_count=1, phase="break")
        assert (overview["heroes"][0]["name"], overview["starts_in_s"] > 500) == ("New", True)
        assert (await field(pc, "overlay.fps"))["is_pending"]
        await pc.change(waves={"break_seconds": 100})
        assert (await pc.get("/overview"))["starts_in_s"] <= 100

        pc.write("config.toml", '[chat]\nname_blocklist = ["new"]\n[overlay]\nlayout = "arena"\n')
        await pc.shows(hero_count=0, layout="arena")
        assert (await field(pc, "chat.name_blocklist"))["locked_by"] == "config.toml"
        pc.write("config.toml", "[chat]\nname_blocklist = []\nprefix = 5 5\n")
        assert "line 3" in (await pc.once("/pc", lambda it: it["settings_mistake"]))["settings_mistake"]

        os.kill(game.service(), signal.SIGKILL)
        await game.until(lambda: game.output.count("Serving on") == 2)
        settings = await pc.once("/settings", bool)
        assert (settings["chat"]["name_blocklist"], settings["chat"]["prefix"]) == (["new"], "?")
        assert settings["overlay"]["scale"] == 1.5
        pc.write("config.toml", "")
        await pc.once("/pc", lambda it: not it["settings_mistake"])
        assert (await pc.change(chat={"prefix": None}))["chat"]["prefix"] == "!"
        await pc.quit()
    assert json.loads((pc.data_dir / "settings.json").read_bytes()) == {
        "waves.break_seconds": 100,
        "overlay.fps": 60,
    }


async def test_content_and_sprites_in_the_data_folder_are_taken_up_between_waves(pc):
    async def atlas():
        return (await pc.game.get("/web/atlas.json")).get("cells", {})

    pc.write("data/settings.json", '{"waves.break_seconds": 0}')
    write_quick_content(pc.data_dir / "content")
    async with pc.playing() as game:
        await pc.join()
        await game.says("Wave 1 paid")
        assert "takes up" not in game.output
        await pc.shows(phase="wave")
        await pc.call("POST", "/keep/pause")
        assert "slime" not in await atlas()
        pc.write("data/content/slime.toml", SLIME.replace("teeth", "teth"))
        assert (
            "did you mean teeth?"
            in (await pc.once("/pc", lambda it: it["content_mistake"]))["content_mistake"]
        )

        (pc.data_dir / "sprites").mkdir()
        Image.new("RGBA", (12, 12), "green").save(pc.data_dir / "sprites/slime.png")
        pc.write("data/content/slime.toml", SLIME)
        await pc.once("/pc", lambda it: not it["content_mistake"] and it["content_is_pending"])
        await pc.call("POST", "/keep/resume")
        await pc.once("/pc", lambda it: not it["content_is_pending"])

        assert "slime" in await atlas()
        assert "Slime" in {it["name"] for it in (await pc.get("/monsters"))["monsters"] if it["is_own"]}
        assert (await pc.shows(window_connected=True))["hero_count"] == 1
        assert (await game.listed(pc.twitch.channel, "leaderboard"))["42"]["xp"] > 0

        await pc.join("43", "Banned")
        assert (await pc.job("/rehearsal", {"viewers": 3, "monster": "slime"}))["ok"]
        async with pc.listening("units.spawned") as heard:
            await game.until(lambda: any(event["kind"] == "slime" for event in heard))
        assert all(event["rehearsal"] for event in heard)
        assert await pc.call("GET", "/effects/fireworks") == (409, "a rehearsal is on")
        await pc.twitch.wait_for_reader()
        await pc.twitch.say("66", "Troll", "!join")
        await pc.twitch.ban("43")
        await pc.twitch.say("9", "Mod", "!join", badges=["moderator"])
        heroes = (await pc.shows(hero_count=4))["heroes"]
        assert {it["user_id"] for it in heroes} & {"66", "9"} == {"9"}
        await pc.job("/rehearsal", {"viewers": 0})
        assert set(await game.listed(pc.twitch.channel, "leaderboard")) == {"42"}
        assert set(await game.listed(pc.twitch.channel, "roster")) == {"42"}
        await pc.quit()


async def test_backups_exports_forgetting_and_the_doctor_need_no_terminal(pc):
    async def players():
        return set(await pc.game.listed(pc.twitch.channel, "leaderboard"))

    async with pc.playing(CHATKEEP_WAVES__BREAK_SECONDS="600"):
        await pc.join("1", "=Ada")
        assert (await pc.call("POST", "/backups"))[1]["message"].startswith("Backed up 1 player")
        await pc.join("2", "Bo")
        assert "'=Ada" in await pc.get("/export/csv")
        assert {it["verdict"] for it in (await pc.call("POST", "/doctor"))[1]["findings"]} == {"ok"}

        assert (await pc.call("POST", "/forget", {"user_id": "9"}))[0] == 404
        (found,) = (await pc.get("/viewers", name="=ada"))["people"]
        assert "is forgotten" in (await pc.job("/forget", {"user_id": found["user_id"]}))["message"]
        assert await players() == {"2"}
        assert (await pc.shows(hero_count=1))["heroes"][0]["name"] == "Bo"

        backup = next(it for it in (await pc.get("/data"))["backups"] if it["reason"] == "on request")
        assert (await pc.call("POST", "/backups/999/restore"))[0] == 404
        assert (await pc.job(f"/backups/{backup['number']}/restore"))["ok"]
        assert await players() == {"1"}

        await pc.shows(window_connected=True)
        assert await pc.call("POST", "/keep/unblock", subject="=ada") == (
            409,
            "that viewer is not blocked here",
        )
        assert await pc.call("POST", "/keep/kick", subject="") == (
            422,
            "kick, block and unblock take a viewer's name, and the rest take nothing",
        )

        async with pc.launch("--dashboard", BROWSER="echo opened %s") as second:
            assert await second.ends() == 0
            assert f"opened {(pc.data_dir / 'control.html').as_uri()}" in second.output
        await pc.quit()
    assert not (pc.data_dir / "running.json").exists()


async def test_a_held_wave_of_a_released_store_is_shown_and_released(pc):
    shutil.copytree(ROOT / "tests/releases/recorded/34785b6/data", pc.data_dir)
    (pc.data_dir / "twitch-login.json").unlink()
    async with pc.playing():
        (held,) = (await pc.get("/data"))["held"]
        assert held["title"] in (await pc.call("POST", f"/held/{held['id']}/show"))[1]["message"]
        assert "is released" in (await pc.call("POST", f"/held/{held['id']}/release"))[1]["message"]
        status, reason = await pc.call("POST", f"/held/{held['id']}/release")
        assert (status, "already paid" in reason, (await pc.get("/data"))["held"]) == (409, True, [])

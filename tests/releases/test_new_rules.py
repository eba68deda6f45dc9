"""A later release changes a rule and the content's keys, as the recipe says. These tests make it."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from app.rules import versions
from app.rules.versions import RULES_VERSION
from tests.releases.python_api import PACKAGES
from tests.releases.recordings import RECORDED, ROOT, read

RELEASE = "34785b6"
_PLAY_ON = """
import asyncio, json, math, pathlib, sys
from app.config import Settings
from app.content.loader import load_catalog
from app.master.saves import checkpoints
from app.rewards.relay import Relay
from app.rules.catalog import Catalog
from app.rules.payout import wave_budget
from app.runtime.headless.rig import Rig
from app.store.maintenance.startup import open_store
from app.store.queries import periods
from tests.releases import data_folder

async def play_on(data, content_folder, content_hash):
    checkpoints.SAME_STREAM_SECONDS = math.inf
    with open_store(Settings(), data) as database:
        found = {"paid": await data_folder.pay_all(database)}
        found["released"] = await data_folder.release_all(database)
        catalog = Catalog.from_json(await database.run(periods.load_content, content_hash))
        rig = Rig(catalog, Settings(), database, Relay(), seed=1)
        await rig.start(checkpoints.save_path(data, "demo"))
        found |= {"scene": data_folder.scene(rig), "in_wave": rig.host.battle.spawner is not None}
        settled = []
        rig.host.on_settled = settled.append
        while not any(one.wave for one in settled):
            await rig.tick()
        found["next_wave"] = [settled[-1].held_because, sum(reward.gold for reward in settled[-1].rewards)]
    found["budget"] = wave_budget(load_catalog(content_folder).content, 3).gold
    print(json.dumps(found))

asyncio.run(play_on(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), sys.argv[3]))
"""


class LaterRelease:
    """A copy of the source, to edit and then to run on the released data folder."""

    def __init__(self, folder):
        self.folder = folder
        for package in PACKAGES:
            shutil.copytree(ROOT / package, folder / package)
        shutil.copytree(RECORDED / RELEASE / "data", folder / "data")

    def edit(self, file, pattern, replacement):
        path = self.folder / file
        text, changes = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        assert changes, f"{file} no longer holds {pattern}"
        path.write_text(text, encoding="utf-8")

    def rename_a_key(self):
        for file in ("app/rules/content.py", "app/rules/payout.py", "app/content/rules.toml"):
            self.edit(file, r"\bgold_per_wave\b", "gold_growth")
        self.edit("app/rules/versions.py", r"\Z", 'RENAMED_KEYS["rewards.gold_per_wave"] = "gold_growth"\n')

    def double_the_gold(self, *, since):
        doubled = rf"\1 * (1 if content.rules_version < {since} else 2)"
        self.edit("app/rules/payout.py", r"(round\(\(rules\.gold \+ .*\) \* times\))", doubled)

    def play_on(self):
        arguments = (
            self.folder / "data",
            RECORDED / RELEASE / "content",
            read(RELEASE, "data.json")["content_hash"],
        )
        env = os.environ | {"PYTHONPATH": f"{self.folder}{os.pathsep}{ROOT}"}
        command = [sys.executable, "-c", _PLAY_ON, *arguments]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env=env))


@pytest.fixture
def later(tmp_path):
    return LaterRelease(tmp_path)


@pytest.fixture
def expected():
    return read(RELEASE, "data.json")


def test_under_new_rules_and_a_renamed_key_the_released_waves_are_paid_their_old_amounts(later, expected):
    later.edit("app/rules/versions.py", r"^RULES_VERSION = \d+", f"RULES_VERSION = {RULES_VERSION + 1}")
    later.double_the_gold(since=RULES_VERSION + 1)
    later.rename_a_key()

    found = later.play_on()

    assert (found["paid"], found["released"]) == (expected["once_paid"], expected["once_released"])
    # The streamer's own files still load, and new waves are fought and paid by the new rule.
    rewards = read(RELEASE, "content.json")["rewards"]
    assert found["budget"] == 2 * round(rewards["gold"] + 2 * rewards["gold_per_wave"])
    assert found["scene"]["heroes"] == expected["scene"]["heroes"]
    held_because, gold = found["next_wave"]
    assert not held_because and gold > 1.5 * len(expected["scene"]["heroes"]) * rewards["gold"]


def test_a_rule_that_changes_for_old_logs_too_is_caught(later, expected):
    later.double_the_gold(since=1)
    later.edit("app/rewards/audit.py", "if terms.budget != ", "if False and terms.budget != ")

    assert later.play_on()["paid"] != expected["once_paid"]


def test_a_new_key_and_a_renamed_one_restart_no_saved_wave(later, expected):
    later.edit("app/rules/content.py", r"^    boss: bool = False$", r"\g<0>\n    shrieks: bool = False")
    later.rename_a_key()

    found = later.play_on()

    assert (found["in_wave"], found["scene"]) == (True, expected["scene"])
    assert found["next_wave"][0] == ""


def test_keys_are_renamed_in_every_entry_and_list_and_added_only_to_stored_content(monkeypatch):
    monkeypatch.setattr(versions, "RENAMED_KEYS", {"skills.*.effects.*.amount": "power"})
    monkeypatch.setattr(versions, "ADDED_KEYS", {"skills.*.mana": 0})
    old = {"skills": {"zap": {"effects": [{"amount": 1}, {"amount": 2, "power": 3}]}, "odd": 5}, "amount": 4}

    renamed, upgraded = versions.with_new_names(old), versions.upgraded(old)

    # With both names, the old one stays, and is reported as an unknown key.
    effects = [{"power": 1}, {"amount": 2, "power": 3}]
    assert renamed == {"skills": {"zap": {"effects": effects}, "odd": 5}, "amount": 4}
    assert upgraded["skills"]["zap"] == {"effects": effects, "mana": 0}
    assert old["skills"]["zap"]["effects"][0] == {"amount": 1}

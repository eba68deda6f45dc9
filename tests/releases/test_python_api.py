"""A program written against a release still finds every name, and its calls still fit."""

import os
import subprocess
import sys

import pytest

from tests.releases import recordings
from tests.releases.recordings import RECORDED, ROOT, having


def losses(path, display):
    command = [sys.executable, "-m", "tests.releases.python_api", path]
    printed = subprocess.check_output(command, cwd=ROOT, env=os.environ | {"DISPLAY": display}, text=True)
    return printed.splitlines()


@pytest.mark.parametrize("release", having("python.json"))
def test_every_released_name_and_argument_is_still_there(release, display):
    assert losses(RECORDED / release / "python.json", display) == []


def test_the_check_sees_each_kind_of_loss(tmp_path, display):
    claimed = {
        "app.gone": {},
        "app.rules.field": {
            "gone": None,
            "cell_at": "(spot)",
            "percent_point": "(x)",
            "place_point": "(place)",
        },
        "app.rules.viewer": {
            "Viewer.gone": None,
            "Viewer": "(name, user_id)",
            "Reply": "(viewer, text, asked=)",
        },
        "app.rules.commands": {"Source.CHAT": "= 9"},
    }
    recordings.write(tmp_path / "python.json", claimed)

    lost = [line.split(": ")[0].rpartition(":")[2] for line in losses(tmp_path / "python.json", display)]

    assert lost == [
        "app.gone", "gone", "cell_at", "percent_point", "Viewer.gone", "Viewer", "Reply", "Source.CHAT"
    ]  # fmt: skip

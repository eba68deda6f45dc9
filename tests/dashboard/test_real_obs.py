import subprocess
import sys

import pytest

from tests.support.pc import ROOT
from tests.support.programs import require

# OBS listens on every address and calls home, so it gets a network of its own.
_ALONE = ["unshare", "--map-root-user", "--net"]


def test_the_scene_rules_follow_a_real_obs_that_starts_late_refuses_a_password_and_dies(tmp_path, display):
    require("obs")
    if subprocess.run([*_ALONE, "true"], check=False).returncode:
        pytest.skip("this system allows no network namespace")
    command = [*_ALONE, sys.executable, "-m", "tests.dashboard.real_obs", tmp_path, display]
    played = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (played.returncode, played.stdout) == (0, "The scene rules held.\n"), played.stderr

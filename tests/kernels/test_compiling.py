"""When kernels are compiled, where the result is kept, and that it equals plain Python's."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from overlay.sim.kernels.paths import nearest_spot

ROOT = Path(__file__).parents[2]
FILES = {
    "__init__.py": "",
    "figures.py": "STEP = 1\n",
    "helper.py": "from overlay.compiled.kernel import inner\nfrom toy.figures import STEP\n"
    "@inner\ndef stepped(n):\n    return n + STEP\n",
    "entry.py": "from overlay.compiled.kernel import compile_all, kernel\nfrom toy.helper import stepped\n"
    "@kernel\ndef run(n: int) -> int:\n    return stepped(n)\ncompile_all()\nprint(run(10))\n",
}


def python(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    done = subprocess.run(
        [sys.executable, *arguments],
        env=environment | variables,
        capture_output=True,
        text=True,
        cwd=ROOT,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    for name, text in FILES.items():
        (tmp_path / "toy" / name).write_text(text)
    return tmp_path / "toy"


def start(toy):
    """Its answer, and whether it had to compile."""
    paths, cache = os.pathsep.join([str(ROOT), str(toy.parent)]), str(toy.parent / "user")
    done = python("-B", "-c", "import toy.entry", PYTHONPATH=paths, XDG_CACHE_HOME=cache)
    return int(done.stdout), "Preparing the game" in done.stderr


def test_the_cache_outlasts_a_restart_but_not_a_change_of_a_callee_or_its_constant(toy):
    assert [start(toy), start(toy)] == [(11, True), (11, False)]
    (toy / "figures.py").write_text("STEP = 2\n")
    assert start(toy) == (12, True)
    (toy / "helper.py").write_text(FILES["helper.py"].replace("+", "*"))
    assert start(toy) == (20, True)


def test_an_install_that_cannot_be_written_to_keeps_its_cache_with_the_user(toy):
    (toy / "__pycache__").touch()  # Unlike permissions, this stops root too.
    assert [start(toy), start(toy)] == [(11, True), (11, False)]
    assert list((toy.parent / "user").rglob("*.nbc"))


def test_a_damaged_cache_is_made_again(toy):
    start(toy)
    for file in (toy / "__pycache__").iterdir():
        file.write_bytes(file.read_bytes()[:40])
    assert [start(toy), start(toy)] == [(11, True), (11, False)]


@pytest.mark.skipif(bool(os.environ.get("NUMBA_DISABLE_JIT")), reason="nothing is compiled")
def test_a_kernel_runs_without_the_gil_and_never_compiles_in_mid_stream(make_field):
    make_field(0)
    assert nearest_spot.targetoptions["nogil"]
    with pytest.raises(TypeError, match="No matching definition"):
        nearest_spot(np.zeros(3), 0, 1.0, 1.0)


def test_the_rules_and_a_golden_fight_hold_with_compiling_off():
    """`NUMBA_DISABLE_JIT=1 bash tests/run tests/game` runs them all, far more slowly."""
    tests = ["test_attacks.py", "test_golden_fights.py::test_a_golden_fight_ends_as_recorded[five_newcomers]"]
    done = python("-m", "pytest", "-q", *(f"tests/game/{test}" for test in tests), NUMBA_DISABLE_JIT="1")
    assert " passed" in done.stdout

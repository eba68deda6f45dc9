"""System programs that tests need."""

import os
import shutil

import pytest


def require(program):
    """A missing one fails in CI, so that a green run there means that everything ran."""
    if shutil.which(program) is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")

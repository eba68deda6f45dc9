"""A private X server for tests that open a window."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def xvfb(*options):
    """Start Xvfb on a free display, and yield the value for DISPLAY."""
    if shutil.which("Xvfb") is None:
        if os.environ.get("CI"):
            pytest.fail("Xvfb is not installed")
        pytest.skip("Xvfb is not installed")
    # Without -noreset the server restarts when its last client leaves, and refuses the next one meanwhile.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = server.stdout.readline().decode().strip()
            if not number:
                pytest.fail(f"Xvfb exited with status {server.wait()}")
            yield f":{number}"
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def display():
    with xvfb() as name:
        yield name

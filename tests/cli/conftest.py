import os
import ssl
import sys

import pytest

from app.cli.main import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def chatkeep(monkeypatch, capsys):
    """Runs the command in this process, and returns its exit code, stdout and stderr."""
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", os.environ.get("OPENBLAS_NUM_THREADS", "1"))
    monkeypatch.setattr(ssl, "SSLContext", ssl.SSLContext)  # which the command replaces

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["chatkeep", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run

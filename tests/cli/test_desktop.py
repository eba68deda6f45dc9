import sys
import webbrowser

import pytest

from app.runtime import desktop


@pytest.mark.parametrize(("system", "name"), [("win32", "Jürgen"), ("darwin", "J%C3%BCrgen")])
def test_only_windows_is_given_a_path_rather_than_an_address(monkeypatch, tmp_path, system, name):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(sys, "platform", system)
    desktop.show(tmp_path / "Jürgen")

    assert [(one.endswith(name), one.startswith("file:")) for one in opened] == [(True, system != "win32")]

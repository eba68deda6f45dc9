from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("dance", "dance"),
        ("--chanel ada", "--channel"),
        ("--channel a/b", "twitch.channel"),
        ("--port 70000", "server.port"),
        ("--viewers -1", "--viewers"),
        ("--seconds nan", "--seconds"),
        ("--config missing.toml", "missing.toml"),
        ("--headless --screenshot a.png", "--headless"),
        ("--screenshot missing/a.png", "no folder at missing"),
        ("login --data-dir data", "client id"),
        ("simulate --seconds -1", "--seconds"),
        ("simulate --chat missing.jsonl", "missing.jsonl"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(chatkeep, arguments, cause):
    code, out, err = chatkeep(*arguments.split())
    assert (code, out) == (2, "") and cause in err


@pytest.mark.parametrize("command", ["run", "login", "simulate"])
def test_every_command_refuses_bad_settings_without_showing_a_secret(chatkeep, command):
    Path("mine.toml").write_text('[extension]\nsecrets = ["hunter2"]', encoding="utf-8")
    code, out, err = chatkeep(command, "--config", "mine.toml", "--data-dir", "data")
    assert code == 2 and "mine.toml: extension.secrets" in err and "hunter2" not in out + err


def test_help_lists_the_commands(chatkeep):
    code, out, _ = chatkeep("--help")
    assert code == 0 and all(command in out for command in ("run", "login", "simulate"))

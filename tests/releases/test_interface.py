"""A release's flags, settings, routes, chat commands, messages and content files still work."""

import pytest

from app.config import Settings
from app.content.loader import load_catalog
from app.rules.catalog import Catalog
from app.rules.commands import COMMAND
from chat_bot.parsing.parser import Parser
from tests.releases import interface
from tests.releases.recordings import RECORDED, having, holds, read


@pytest.fixture(params=having("interface.json"))
def release(request):
    return request.param


@pytest.fixture
def then(release):
    return read(release, "interface.json")


def test_every_command_and_flag_is_still_there(then):
    assert set(then["flags"]) - set(interface.flags()) == set()


def test_every_route_is_still_served(then):
    assert set(then["routes"]) - set(interface.routes()) == set()


def test_every_setting_is_still_read_with_its_meaning(then):
    now = Settings.model_validate(then["settings"])

    secrets = now.server.redis_url, now.server.database_url, now.overlay.key, *now.extension.secrets
    values, given = now.model_dump(mode="json"), then["settings"]
    shown = [secret.get_secret_value() for secret in secrets]
    values["server"]["redis_url"], values["server"]["database_url"], values["overlay"]["key"] = shown[:3]
    values["extension"]["secrets"] = shown[3:]
    assert [section for section in given if not holds(values[section], given[section])] == []


def test_every_chat_command_still_means_the_same_in_chat_and_over_http(then):
    parser = Parser(load_catalog().content)

    assert {line: parser.parse(line).command for line in then["chat"]} == {
        line: COMMAND.validate_python(command) for line, command in then["chat"].items()
    }


def test_every_message_keeps_its_tag_and_adds_fields_only_at_the_end(then):
    now = interface.wire()

    for family, messages in then["wire"].items():
        assert {tag: now[family].get(tag, [])[: len(fields)] for tag, fields in messages.items()} == messages


def test_a_content_folder_still_loads_with_every_value(release):
    recorded = (RECORDED / release / "content.json").read_text(encoding="utf-8")

    now = load_catalog(RECORDED / release / "content").content

    assert holds(now.model_dump(), Catalog.from_json(recorded).content.model_dump())
    assert (now.monsters["slime"].hp, now.monsters["goblin"].hp, now.gear["crook"].price) == (60, 120, 40)

"""What a script or a streamer names: flags, settings, routes, chat commands, and the tags on the wire."""

from typing import get_args
from unittest.mock import Mock

import msgspec
import typer

from app import protocol
from app.cli.main import cli
from app.cluster import messages
from app.config import Settings
from app.content.loader import load_catalog
from app.rules import wave_log
from app.runtime.hosted.readiness import add_operations
from chat_bot.parsing.parser import Parser
from extension_api.control import add_control
from extension_api.server import build_app

CHAT = (
    "!join", "!join mage", "!leave", "!class priest", "!attack", "!attack most-hp", "!attack most dmg",
    "!attack least-hp", "!attack nearest", "!attack 12", "attack 3", "!goto gate", "!goto c3", "!goto 40 60",
    "goto keep", "!march front", "!patrol back", "!hold", "!stop", "!return", "!build", "!repair", "!gather",
    "!gather wood", "!goto c3 then hold", "!then attack 2", "!skill 1", "skill 2", "!skill1", "!use 2",
    "!stance", "!stance siege", "!auto 1 off", "!equip 2", "!equip auto off", "!buy potion",
    "!buy 3 healing potions", "!vote", "!vote tower", "!overrule tower", "!when", "!when clear",
    "!when hp<30 use 1", "!when boss skill 4", "!when gate<50 goto gate", "!link abc234", "!unlink", "!stats",
    "!help", "!why", "!inv", "!shop", "!top", "!me", "!keep pause", "!keep resume", "!keep hide",
    "!keep show", "!keep wave", "!keep layout", "!keep layout arena", "!keep kick @ada", "!keep block ada",
    "!keep unblock ada",
)  # fmt: skip


def flags():
    """Each command line's words: `audit show`, `run --channel`, `forget USER`."""

    def of(command, words):
        yield words
        for parameter in command.params:
            is_flag = parameter.param_type_name == "option"
            yield from (f"{words} {word if is_flag else word.upper()}" for word in parameter.opts)
        for name, inner in getattr(command, "commands", {}).items():
            yield from of(inner, f"{words} {name}")

    return sorted(of(typer.main.get_command(cli), "chatkeep"))


def settings():
    """Every key, with a value that it takes."""
    values = Settings().model_dump(mode="json")
    values["server"] |= {"redis_url": "redis://host", "database_url": "postgresql://host/chatkeep"}
    values["overlay"]["key"] = "ck_keep.key"
    values["extension"]["secrets"] = ["c2VjcmV0"]
    values["chat"] |= {"aliases": {"play": "join"}, "disabled": ["join"], "name_blocklist": ["rude"]}
    values["hosting"]["chat"] = {"keep": {"prefix": "?"}}
    match = {"type": ["move"], "sender": ["chat"], "place": ["gate"], "queued": False}
    values["orders"]["hooks"] = [
        {"on": "order", "match": match, "set": {"type": "attack_move", "queued": True}, "cancel": False}
    ]
    return values


def routes():
    """Those of one PC and of a hosted server together."""
    app = build_app(Mock(), Settings())
    add_control(app, Mock())
    add_operations(app, Mock(), str)
    return sorted({f"{route.method} {route.resource.canonical}" for route in app.router.routes()})


def chat():
    """Each line's command, as the API takes it."""
    parser = Parser(load_catalog().content)
    return {line: parser.parse(line).command.model_dump(mode="json", exclude_none=True) for line in CHAT}


def wire():
    """Each message's tag and fields. A class's name is its tag unless it pins another."""
    families = {
        "link": [
            kind
            for decode in (protocol.decode_from_overlay, protocol.decode_from_master)
            for kind in get_args(decode.__self__.type)
        ],
        "log": get_args(wave_log.LogEntry),
        "servers": get_args(messages.ServerMessage),
    }
    return {family: _structs(kinds) for family, kinds in families.items()}


def _structs(kinds):
    found, waiting = {}, list(msgspec.inspect.multi_type_info(kinds))
    while waiting:
        info = waiting.pop()
        if isinstance(info, msgspec.inspect.StructType) and info.tag:
            found[info.tag] = [field.encode_name for field in info.fields]
        waiting += [field.type for field in getattr(info, "fields", ())]
        waiting += [*getattr(info, "types", ()), *filter(None, [getattr(info, "item_type", None)])]
    return dict(sorted(found.items()))

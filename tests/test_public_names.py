"""Tests use the source's public names, so that its insides can change without them."""

import ast
import re
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
PRIVATE = re.compile(r"(?:^|\.)(_[A-Za-z]\w*)")
TAKE_A_NAME = {"setattr", "getattr", "delattr", "hasattr", "patch", "object"}
NOT_OURS = {"_asdict", "_exit", "_replace", "_fields", "_is_protocol"}


def names_reached(node):
    match node:
        case ast.Attribute(value=ast.Name(id="self" | "cls")):
            return []
        case ast.Attribute(attr=name):
            return [name]
        case ast.ImportFrom(names=names):
            return [each.name for each in names]
        case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)) if called in TAKE_A_NAME:
            return [str(each.value) for each in node.args[:2] if isinstance(each, ast.Constant)]
    return []


def private_names(source):
    reached = (name for node in ast.walk(ast.parse(source)) for name in names_reached(node))
    return {private for name in reached for private in PRIVATE.findall(name)} - NOT_OURS


@pytest.mark.parametrize(
    "use",
    ["host._x", "from app import _x", "monkeypatch.setattr(app, '_x', 1)", "patch('app.host._x.y', 1)"],
)
def test_each_way_to_reach_a_private_name_is_seen(use):
    assert private_names(use) == {"_x"}


def test_no_test_reaches_for_a_private_name():
    used = {
        file.relative_to(TESTS).as_posix(): private_names(file.read_bytes()) for file in TESTS.rglob("*.py")
    }
    assert [(file, name) for file in used for name in used[file]] == []

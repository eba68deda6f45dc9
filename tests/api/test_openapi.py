"""The OpenAPI document against what is really served."""

import json
import re
from unittest.mock import Mock

import pytest

from app.config import Settings
from app.runtime.hosted.server import Server
from extension_api.control import add_control
from extension_api.dashboard.own_pc import own_pc_app
from extension_api.dashboard.routes import add_dashboard
from extension_api.server import build_app

PAGES_AND_FILES = {
    *("/", "/play", "/play/", "/overlay", "/overlay/", "/web/{name}"),
    *("/extension/{path}", "/extension/web/{name}", "/control", "/control/{file}"),
}
OWN_PC = ("GET", "/api/v1/control/own-pc")


def one_pc(_):
    app = build_app(Mock(), Settings())
    add_control(app, Mock())
    add_dashboard(app, Mock())
    return app


def hosted(catalog):
    return Server(Mock(catalog=catalog, settings=Settings()), Mock(), Mock()).app


@pytest.fixture
async def document(api):
    return (await api.call("GET", "/api/v1/openapi.json"))[1]


def operations(document):
    return {
        (method.upper(), path): operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def served(app):
    routed = {(route.method, route.resource.canonical) for route in app.router.routes()}
    # aiohttp answers HEAD wherever it answers GET.
    return {(method.replace("HEAD", "GET"), path) for method, path in routed if path not in PAGES_AND_FILES}


@pytest.mark.parametrize(("server", "lacks"), [(one_pc, "operations"), (hosted, "control")])
async def test_the_document_has_the_routers_routes_and_no_others(document, built_in_catalog, server, lacks):
    documented = {key for key, operation in operations(document).items() if operation["tags"] != [lacks]}
    assert served(server(built_in_catalog)) == documented - {OWN_PC}


async def test_it_has_those_of_a_hosted_channels_own_pc(document):
    assert {OWN_PC} < served(own_pc_app(Mock(), "key")) < set(operations(document))


async def test_every_name_in_the_document_resolves(document):
    components, found = document["components"], operations(document)
    assert set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(document))) <= set(
        components["schemas"]
    )
    assert len({operation["operationId"] for operation in found.values()}) == len(found)
    for (_, path), operation in found.items():
        in_path = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "path"]
        assert in_path == re.findall(r"{(\w+)}", path)
        assert set().union(*operation.get("security", ())) <= set(components["securitySchemes"])


async def test_a_hero_has_every_field_and_a_command_needs_its_type(api, document):
    schemas = document["components"]["schemas"]
    await api.command("join")
    _, hero = await api.call("GET", "/api/v1/me", api.token())
    assert set(hero) == set(schemas["Hero"]["properties"]) == set(schemas["Hero"]["required"])
    assert set(hero["skills"][0]) == set(schemas["Button"]["required"])
    assert (schemas["Join"]["required"], schemas["CastSkill"]["required"]) == (["type"], ["type", "slot"])

"""The game's source in OBS."""

import re
from typing import Any

from yarl import URL

from app.outward import is_this_pc
from app.runtime.obs.connection import NAME_TAKEN, UNKNOWN_KIND, ObsConnection, ObsRefusal

BROWSER, WINDOW = "browser_source", "game_capture"
_NAMES = {BROWSER: ("Chatkeep", "Chatkeep overlay"), WINDOW: ("Chatkeep window",)}
_CLEAR_PAGE = "body { background-color: rgba(0, 0, 0, 0); margin: 0px auto; overflow: hidden; }"
_LACKS = {
    BROWSER: "This OBS has no Browser Source. Install OBS from obsproject.com, or capture the game's window.",
    WINDOW: "Only OBS for Windows can capture a see-through window. Add the Browser Source instead.",
}
_BY_TITLE = 1


class SourceError(Exception):
    """The message is ready to show."""


async def own_pages(obs: ObsConnection, overlay_url: str) -> list[str]:
    """The names of the Browser Sources that show this game, however they were added."""
    found = []
    for name in await _inputs(obs, BROWSER):
        settings = (await obs.ask_if_able("GetInputSettings", inputName=name)).get("inputSettings", {})
        if _is_same_page(str(settings.get("url", "")), overlay_url):
            found.append(name)
    return found


async def add_source(obs: ObsConnection, kind: str, overlay_url: str) -> str:
    """To the scene that is on, unless it is there. Returns what was done. Raises SourceError."""
    scene = (await obs.ask("GetCurrentProgramScene"))["currentProgramSceneName"]
    settings = await _page_settings(obs, overlay_url) if kind == BROWSER else _window_settings()
    pages = await own_pages(obs, overlay_url) if kind == BROWSER else []
    named = [name for name in await _inputs(obs, kind) if name in _NAMES[kind]]
    for name in pages or named:
        if not pages and kind == BROWSER:  # It is from when the game had another address.
            await obs.ask("SetInputSettings", inputName=name, inputSettings={"url": overlay_url})
        if await obs.ask_if_able("GetSceneItemId", sceneName=scene, sourceName=name):
            return f'The game is in the scene "{scene}" already.'
    if name := next(iter(pages or named), ""):
        await obs.ask("CreateSceneItem", sceneName=scene, sourceName=name)
    else:
        name = await _create(obs, scene, kind, settings)
    if kind == WINDOW:
        await _choose_window(obs, name)
    return f'The game is now in the scene "{scene}".'


async def _create(obs: ObsConnection, scene: str, kind: str, settings: dict[str, Any]) -> str:
    for name in _NAMES[kind]:
        try:
            await obs.ask(
                "CreateInput",
                sceneName=scene,
                inputName=name,
                inputKind=kind,
                inputSettings=settings,
                sceneItemEnabled=True,
            )
        except ObsRefusal as refusal:
            if refusal.code == UNKNOWN_KIND:
                raise SourceError(_LACKS[kind]) from None
            if refusal.code != NAME_TAKEN:
                raise
        else:
            return name
    raise SourceError(f'Something else in OBS is called "{_NAMES[kind][0]}". Rename it, and try again.')


async def _inputs(obs: ObsConnection, kind: str) -> list[str]:
    inputs = (await obs.ask_if_able("GetInputList")).get("inputs", ())
    return [each["inputName"] for each in inputs if each.get("inputKind") == kind]


async def _page_settings(obs: ObsConnection, overlay_url: str) -> dict[str, Any]:
    video = await obs.ask_if_able("GetVideoSettings")
    size = {"width": video.get("baseWidth", 1920), "height": video.get("baseHeight", 1080)}
    return {"url": overlay_url, **size, "css": _CLEAR_PAGE, "reroute_audio": True}


def _window_settings() -> dict[str, Any]:
    # By title, since every Python window has the same program and a class of its own.
    alpha = {"allow_transparency": True, "premultiplied_alpha": True}
    return {"capture_mode": "window", "priority": _BY_TITLE, "capture_cursor": False, **alpha}


async def _choose_window(obs: ObsConnection, name: str) -> None:
    listed = await obs.ask("GetInputPropertiesListPropertyItems", inputName=name, propertyName="window")
    windows = (str(item["itemValue"]) for item in listed["propertyItems"])
    ours = next((it for it in windows if re.match(r"(?i)chatkeep:.*:python", it)), "Chatkeep::python.exe")
    await obs.ask("SetInputSettings", inputName=name, inputSettings={"window": ours})


def _is_same_page(address: str, overlay_url: str) -> bool:
    try:
        theirs, ours = URL(address), URL(overlay_url)
        same_host = theirs.host == ours.host or (
            is_this_pc(theirs.host or "") and is_this_pc(ours.host or "")
        )
        channel = ours.query.get("channel")  # on a host
        if channel and theirs.query.get("channel", "").lower() != channel:
            return False
        return same_host and (theirs.port, theirs.path.rstrip("/")) == (ours.port, ours.path)
    except ValueError:
        return False

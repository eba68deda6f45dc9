"""A stand-in for obs-websocket 5 on 127.0.0.1, with the Browser Source that Debian's OBS lacks."""

import base64
import contextlib
import hashlib

from aiohttp import web
from aiohttp.test_utils import unused_port


def _digest(text):
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


class _Refused(Exception):
    pass


class LoopbackObs:
    password = "obs-hunter2-secret"

    def __init__(self, kinds=("browser_source", "game_capture")):
        self.port, self.kinds = unused_port(), kinds
        self.url = f"ws://127.0.0.1:{self.port}"
        self.scenes = {"Gameplay": [], "Be right back": [], "Ending": [], "Starting": []}
        self.scene, self.streaming = "Gameplay", False
        self.inputs, self.reloaded, self.sockets = {}, [], []
        self._runner = None

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        app = web.Application()
        app.router.add_get("/", self._serve)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def stop(self):
        for socket in list(self.sockets):
            await socket.close()
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()

    async def switch_to(self, scene):
        self.scene = scene
        await self._tell("CurrentProgramSceneChanged", sceneName=scene)

    async def stream(self, state):
        self.streaming = state == "STARTED"
        await self._tell(
            "StreamStateChanged", outputActive=self.streaming, outputState=f"OBS_WEBSOCKET_OUTPUT_{state}"
        )

    async def _tell(self, kind, **fields):
        for socket in self.sockets:
            await socket.send_json({"op": 5, "d": {"eventType": kind, "eventData": fields}})

    async def _serve(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        test = {"salt": "pepper", "challenge": "riddle"}
        await socket.send_json({"op": 0, "d": {"rpcVersion": 1, "authentication": test}})
        if (await socket.receive_json())["d"].get("authentication") != _digest(
            _digest(self.password + "pepper") + "riddle"
        ):
            await socket.close(code=4009)
            return socket
        await socket.send_json({"op": 2, "d": {"negotiatedRpcVersion": 1}})
        self.sockets.append(socket)
        with contextlib.suppress(ConnectionError):
            async for message in socket:
                asked = message.json()["d"]
                try:
                    code, data = 100, self._answer(asked["requestType"], **asked["requestData"])
                except _Refused as refusal:
                    code, data = refusal.args[0], None
                status = {"result": code == 100, "code": code}
                await socket.send_json(
                    {"op": 7, "d": {**asked, "requestStatus": status, "responseData": data}}
                )
        self.sockets.remove(socket)
        return socket

    def _answer(self, kind, inputName="", sceneName="", sourceName="", **fields):
        match kind:
            case "GetSceneList" | "GetCurrentProgramScene":
                scenes = [{"sceneName": name} for name in reversed(self.scenes)]
                return {"scenes": scenes, "currentProgramSceneName": self.scene}
            case "GetStreamStatus":
                return {"outputActive": self.streaming}
            case "GetVideoSettings":
                return {"baseWidth": 2560, "baseHeight": 1440}
            case "GetInputList":
                return {"inputs": [{"inputName": name, **it} for name, it in self.inputs.items()]}
            case "GetInputSettings":
                return self.inputs[inputName]
            case "SetInputSettings":
                self.inputs[inputName]["inputSettings"] |= fields["inputSettings"]
            case "GetInputPropertiesListPropertyItems":
                windows = (
                    "Chatkeep dashboard:Chrome_WidgetWin_1:chrome.exe",
                    "Chatkeep:GenericAppClass7:python.exe",
                )
                return {"propertyItems": [{"itemValue": it} for it in windows]}
            case "PressInputPropertiesButton":
                self.reloaded.append((inputName, fields["propertyName"]))
            case "GetSceneItemId":
                if sourceName not in self.scenes[sceneName]:
                    raise _Refused(600)
                return {"sceneItemId": 1}
            case "CreateSceneItem":
                self.scenes[sceneName].append(sourceName)
            case "CreateInput":
                if inputName in self.inputs or fields["inputKind"] not in self.kinds:
                    raise _Refused(601 if inputName in self.inputs else 605)
                self.inputs[inputName] = {key: fields[key] for key in ("inputKind", "inputSettings")}
                self.scenes[sceneName].append(inputName)
            case _:
                raise _Refused(204)
        return None

"""Put an application on a port."""

import contextlib
import errno

from aiohttp import web

from app.toml_files import InputError

_WINDOWS_PORT_TAKEN = 10048


async def listen(stack: contextlib.AsyncExitStack, app: web.Application, address: str, port: int) -> int:
    """Returns the port, and stops with `stack`. Raises InputError."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, address, port).start()
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, _WINDOWS_PORT_TAKEN):
            raise InputError(
                f"Port {port} is in use. Is Chatkeep running already? If not, choose another with --port."
            ) from None
        raise InputError(
            f"server.host and server.port: cannot listen on {address}:{port} ({error.strerror})."
        ) from None
    except ValueError:
        raise InputError("server.host: write an address such as 127.0.0.1.") from None
    return int(runner.addresses[0][1])

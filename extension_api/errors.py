"""Every failure leaves as `{"error": {"code", "message"}}`."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

logger = logging.getLogger(__name__)


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str, headers: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.headers = headers
        self.status, self.code, self.message = status, code, message


_CODES = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    headers = None
    try:
        return await handler(request)
    except ApiError as error:
        status, code, message, headers = error.status, error.code, error.message, error.headers
    except web.HTTPError as error:
        status, code, message = error.status, _CODES.get(error.status, "malformed"), error.reason
    except (web.RequestPayloadError, ConnectionError):
        status, code, message = 400, "malformed", "The body cannot be read."
    except Exception:
        logger.exception("A request failed.")
        status, code, message = 500, "internal", "The game could not answer that."
    return web.json_response({"error": {"code": code, "message": message}}, status=status, headers=headers)

"""Every failure leaves as `{"error": {"code", "message"}}`."""

from aiohttp import web
from aiohttp.typedefs import Handler


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


_CODES = {404: "not_found", 405: "method_not_allowed", 413: "too_large"}


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        status, code, message = error.status, error.code, error.message
    except web.HTTPError as error:
        status, code, message = error.status, _CODES.get(error.status, "malformed"), error.reason
    return web.json_response({"error": {"code": code, "message": message}}, status=status)

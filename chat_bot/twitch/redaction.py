"""Keep tokens out of logs. twitchio and aiohttp put them in exception text, by way of URLs and headers."""

import logging
import re
import traceback

logger = logging.getLogger(__name__)

_SECRET = re.compile(
    r"""(\b(?:\w*token|device_code)["']?(?:=|:\s*["'])|\b(?:Basic|Bearer|OAuth)\ (?!token\b))[^\s&"']+""",
)


def redact(text: str) -> str:
    return _SECRET.sub(r"\1[hidden]", text)


def redacted_traceback(error: BaseException) -> str:
    return redact("".join(traceback.format_exception(error)).rstrip())


def guard_library_logs() -> None:
    """Act at the loggers themselves, so that it holds whatever handlers the root logger has."""
    library = logging.getLogger("twitchio")
    library.propagate = False
    library.handlers = [_Relay()]
    library.setLevel(logging.INFO)  # Its DEBUG lines copy out every chat message.
    # asyncio reports the exception of any twitchio task that dies unwatched.
    logging.getLogger("asyncio").addFilter(_scrub)


class _Relay(logging.Handler):
    """twitchio's lines are for programmers, so they come out at DEBUG."""

    def emit(self, record: logging.LogRecord) -> None:
        if logger.isEnabledFor(logging.DEBUG):
            logger.debug("%s: %s", record.name, redact(_full_text(record)))


def _scrub(record: logging.LogRecord) -> bool:
    text = _full_text(record)
    if (clean := redact(text)) != text:
        record.msg, record.args, record.exc_info, record.exc_text = clean, None, None, None
    return True


def _full_text(record: logging.LogRecord) -> str:
    try:
        return logging.Formatter().format(record)
    except (TypeError, ValueError):  # The line's arguments do not fit its format.
        return str(record.msg)

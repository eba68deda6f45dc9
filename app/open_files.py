"""Share out the files that this process may hold open. Each connection is one."""

import contextlib
import sys

_WANTED = 2**17
# macOS calls its hard limit endless, and yet may refuse more than this.
_MACOS_OPEN_MAX = 10_240
# For the store, saves, logs, chat and Redis.
_RESERVE = 96


def _raised_limit() -> int:
    if sys.platform == "win32":
        return _WANTED  # Sockets do not count as files there.
    import resource

    def limits() -> list[int]:
        both = resource.getrlimit(resource.RLIMIT_NOFILE)
        return [_WANTED if each == resource.RLIM_INFINITY else min(each, _WANTED) for each in both]

    for wanted in (_MACOS_OPEN_MAX, _WANTED):
        soft, hard = limits()
        with contextlib.suppress(ValueError, OSError):
            if soft < min(wanted, hard):
                kept = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
                resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard), kept))
    return limits()[0]


def most_connections() -> int:
    """Raises the process's limit as far as the system lets it."""
    limit = _raised_limit()
    return max(limit - max(_RESERVE, limit // 16), limit // 4)

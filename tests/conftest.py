import os

import pytest

from tests.support.display import display
from tests.support.postgres import postgres, postgres_url
from tests.support.redis_server import redis_server

__all__ = ["display", "postgres", "postgres_url", "redis_server"]


def pytest_configure():
    """The developer's own settings must not reach a test, or a process that it starts."""
    for name in list(os.environ):
        if name.upper().startswith("CHATKEEP_"):
            del os.environ[name]


pytest.register_assert_rewrite("tests.support.books", "tests.support.running", "tests.web.stage")

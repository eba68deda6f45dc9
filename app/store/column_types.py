"""Text columns that take any Python string, on both databases alike."""

import re

from sqlalchemy import Dialect, String, Text, TypeDecorator

# PostgreSQL refuses NUL, and half a surrogate pair has no UTF-8.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class SafeString(TypeDecorator[str]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


class SafeText(SafeString):
    impl = Text
    cache_ok = True

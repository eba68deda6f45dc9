import contextlib

import pytest

from app.store.database import Database, store_url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else store_url("", tmp_path)


@pytest.fixture
def database(database_url):
    with contextlib.closing(Database(database_url, threads=4)) as database:
        yield database

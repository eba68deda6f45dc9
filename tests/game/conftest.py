import pytest

from tests.support.arena import Arena


@pytest.fixture
def make_arena():
    opened = []

    def make(**options):
        opened.append(Arena(**options))
        return opened[-1]

    yield make
    for arena in opened:
        arena.close()


@pytest.fixture
def arena(make_arena):
    return make_arena()

import pytest

from tests.game.conftest import arena, make_arena
from tests.support.sieges import Besieged

__all__ = ["arena", "make_arena"]


@pytest.fixture
def besiege():
    opened = []

    def make(heroes=3, **options):
        opened.append(Besieged(**options))
        for number in range(heroes):
            opened[-1].chat(f"v{number}", "!join")
        return opened[-1]

    yield make
    for each in opened:
        each.close()

import pytest

from tests.support.display import display
from tests.support.pc import Pc

__all__ = ["display"]


@pytest.fixture
async def pc(tmp_path):
    async with Pc.open(tmp_path) as opened:
        yield opened

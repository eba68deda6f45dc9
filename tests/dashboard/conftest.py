import pytest

from tests.support.pc import Pc


@pytest.fixture
async def pc(tmp_path):
    async with Pc.open(tmp_path) as opened:
        yield opened

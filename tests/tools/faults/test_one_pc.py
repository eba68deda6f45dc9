from tests.support.programs import require
from tests.tools.faults import one_pc


async def test_kills_and_a_lost_redis_cost_nobody_anything(tmp_path):
    require("redis-server")
    print(await one_pc.run(tmp_path, faults=4, seed=1))

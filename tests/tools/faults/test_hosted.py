from tests.support.postgres import program
from tests.support.programs import require
from tests.tools.faults import hosted


async def test_one_fault_of_every_kind_costs_nobody_anything(tmp_path):
    require("redis-server")
    require(program("initdb"))
    print(await hosted.run(tmp_path, faults=len(hosted.KINDS), seed=1))

from tests.tools.soak.stream import outgrown, stream


async def test_a_short_stream_with_fast_turnover_leaves_nothing_growing(tmp_path):
    rows = [row async for row in stream(tmp_path, minutes=8, readings_every_minutes=2, arrive_every_s=1)]
    _, waves, seen, _ = rows[-1]
    assert waves >= 6
    assert seen > 250
    assert outgrown([readings for *_, readings in rows]) == []

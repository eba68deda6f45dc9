from tests.tools.faults import redemptions


async def test_every_redemption_ends_as_one_effect_or_one_refund_across_kills(tmp_path):
    ends = await redemptions.run(tmp_path, kills=3, seed=2)
    assert ends.total() == 10
    assert ends["FULFILLED"]

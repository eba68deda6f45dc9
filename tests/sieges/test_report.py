"""The balance report's arithmetic, and its trials."""

import pytest

from tests.tools.siege_balance.figures import gain, most_often_best, share
from tests.tools.siege_balance.play import Trial, play


def of(won, count):
    return share([True] * won + [False] * (count - won))


def test_an_interval_narrows_with_more_sieges_and_a_verdict_says_how_sure_it_is():
    assert (of(5, 10).low, of(50, 100).low) == pytest.approx((23.7, 40.4), abs=0.1)
    assert [of(*counts).verdict(50, 75) for counts in ((6, 10), (62, 100), (4, 10), (20, 100))] == [
        "met, not surely",
        "met",
        "**missed**, within the interval",
        "**missed**",
    ]
    assert gain(of(9, 10), of(6, 10)).low < 0 < gain(of(90, 100), of(60, 100)).low


def test_a_relic_is_best_in_the_offers_that_hold_none_better():
    def best(*parties):
        name, figure = most_often_best([[dict(zip("abcd", scores, strict=True))] for scores in parties])
        return name, round(figure.value)

    assert best((1, 4, 2, 3)) == ("b", 100)
    assert best((1, 1, 1, 1)) == ("a", 33)
    assert best((4, 3, 2, 1), (1, 4, 3, 2)) == ("b", 67)


def test_callers_settle_crises_that_lurkers_miss():
    lurking, steering = (play(Trial(5, 0, share, levels=(4,), waves=(3, 5))) for share in (0, 0.1))
    assert lurking.crises == [("champion", False), ("earthquake", False)]
    assert steering.crises == [("champion", True), ("earthquake", True)]

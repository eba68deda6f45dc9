"""What a wave pays beyond its budget."""

from types import SimpleNamespace

import pytest

from app.rules.advancement.claims import Claim, Gains, settle
from app.rules.chronicle.bonuses import ELITE, Bonuses, EliteLoot, add_to_rewards
from app.rules.payout import Reward
from app.rules.profile import Piece, Profile
from tests.support.chronicle import CONTENT

PLAINEST, *_, RAREST = CONTENT.rarities
FIRST, SECOND, *_ = CONTENT.gear


@pytest.mark.parametrize(("dropped", "looted"), [(RAREST, PLAINEST), (PLAINEST, RAREST)])
def test_an_elites_gear_is_as_rare_as_the_drop_that_it_replaces(dropped, looted):
    reward, loot = Reward("1", gear=Piece(FIRST, dropped)), EliteLoot(0, 0, Piece(SECOND, looted))
    combat = SimpleNamespace(
        state=SimpleNamespace(slain={ELITE: "1"}), tallies={"1": SimpleNamespace(kind="mage")}
    )
    add_to_rewards(CONTENT, Bonuses(1), [reward], combat, {"1": 1}, set(), loot, 0)
    assert reward.gear == Piece(SECOND, RAREST)


def test_points_towards_a_seasons_hat_are_kept_until_that_season_comes_round():
    profile = Profile("1", "ada", "mage")
    for ladder in (1, 5):
        claim = Claim("mage", 1, 0, 0, season="frost", ladder=ladder, points=10)
        settle(CONTENT.levels, profile, claim, 1, Gains())
    assert profile.wardrobe.deeds["season.frost"] == 20

"""What is stored with the time of day, when that then goes back by an hour."""

from app.rewards.relay import Relay
from app.rules.town import Town
from app.rules.viewer import Viewer
from app.rules.wave_log import SealedPeriod
from app.store.queries import bans, links, periods

BEFORE, AFTER = 10_000, 6400


def test_a_timeout_is_no_longer_than_it_was(database):
    database.run_now(bans.add, "keep", "ada", "twitch", BEFORE + 60, since=BEFORE)
    assert database.run_now(bans.load, "keep", AFTER) == {("ada", "twitch"): AFTER + 60}
    assert database.run_now(bans.load, "keep", AFTER + 61) == {}


def test_a_new_link_is_not_taken_for_the_oldest(database):
    for number in range(links.MOST_PER_VIEWER):
        database.run_now(links.add, str(number), "keep", Viewer("1", "Ada"), BEFORE + number)
    database.run_now(links.add, "new", "keep", Viewer("1", "Ada"), AFTER)
    assert database.run_now(links.find, "new", "keep") and not database.run_now(links.find, "0", "keep")


async def test_an_unpaid_wave_is_sent_again(database):
    await database.run(periods.seal, "keep", SealedPeriod(1, True, b"log", "", {}, Town(), "id"), BEFORE)
    relay = Relay()
    assert [await relay.publish(database, now) for now in (BEFORE, BEFORE + 1, AFTER, AFTER + 1)] == [
        1,
        0,
        1,
        0,
    ]
    await relay.close()

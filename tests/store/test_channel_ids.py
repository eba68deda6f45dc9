"""A channel's rows follow its Twitch id."""

import contextlib
from random import Random

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, make_url, select, text

from app.rules.profile import Profile
from app.rules.town import Town
from app.rules.viewer import Viewer
from app.rules.wave_log import SealedPeriod
from app.store.database import MIGRATIONS, Database
from app.store.queries import (
    bans,
    channel_ids,
    hero_claims,
    leaderboard,
    links,
    overlay_keys,
    ownership,
    periods,
    players,
)
from app.store.tables import members, metadata


def town_of(connection, login):
    return periods.open_channel(connection, login, "hash", "{}")


def play(connection, login, user_id, wave, user_login=""):
    town_of(connection, login)
    players.enrol(connection, login, Profile(user_id, user_id, "mage", user_login))
    town = Town(wave=wave, best_wave=wave - 1, periods=wave, stock={"wood": 10})
    periods.seal(connection, login, SealedPeriod(1, True, b"", "", {}, town, f"wave of {user_id}"), 0)
    bans.add(connection, login, f"troll of {user_id}", "blocked", None)
    links.add(connection, f"link of {user_id}", login, Viewer(user_id, user_id), 0)


def progress(connection, login):
    return (
        town_of(connection, login).wave,
        sorted(profile.user_id for profile in leaderboard.leaders(connection, login, 99)),
        sorted(user_id for user_id, _ in bans.load(connection, login, 0)),
        sorted(periods.unpaid(connection, login)),
    )


def of(wave, *user_ids):
    return wave, [*user_ids], [f"troll of {one}" for one in user_ids], [f"wave of {one}" for one in user_ids]


def issue(connection, login, key):
    overlay_keys.add(connection, overlay_keys.IssuedKey(key, login, 0))


def test_a_renamed_channel_takes_every_row_along(database):
    run = database.run_now
    run(issue, "old", "key")
    run(play, "old", "ada", 7)
    run(hero_claims.claim, "old", Profile("ada", "", "mage"))
    run(ownership.pass_on, "old", b"a battle")
    assert run(channel_ids.confirm, "old", "1")
    run(town_of, "new")

    assert not run(channel_ids.confirm, "new", "1")
    assert run(channel_ids.follow, "new", "1") == [channel_ids.Rename("old", "new")]
    assert run(progress, "new") == of(7, "ada")
    assert run(links.find, "link of ada", "new").user_id == "ada"
    assert run(overlay_keys.channels_of, ["key"]) == {"key": "new"}
    assert run(ownership.take, "new", only_if_live=False).save == b"a battle"
    assert run(ownership.with_twitch_id, "1") == "new"
    assert run(channel_ids.hosted_now, ["old", "new", "other"]) == {"old": "new", "new": "new"}
    for table in metadata.sorted_tables:
        if "channel" in table.c:
            assert run(lambda c, table=table: set(c.scalars(select(table.c.channel)))) <= {"new"}


def test_a_login_that_changes_hands_starts_afresh_and_the_first_owner_loses_nothing(database):
    run = database.run_now
    run(issue, "name", "first owner's")
    run(play, "name", "ada", 7)
    run(hero_claims.claim, "name", Profile("ada", "", "mage"))
    run(channel_ids.confirm, "name", "1")
    run(issue, "name", "second owner's")

    run(channel_ids.follow, "name", "2")
    assert run(progress, "name") == of(1)
    assert run(links.find, "link of ada", "name") is None
    assert [key.key_hash for key in run(overlay_keys.listed) if key.channel == "name"] == ["second owner's"]
    assert run(hero_claims.claim, "elsewhere", Profile("ada", "", "mage"))

    run(channel_ids.follow, "later", "1")
    assert run(progress, "later") == of(7, "ada")
    assert run(overlay_keys.channels_of, ["first owner's"]) == {"first owner's": "later"}


def test_a_channel_from_before_ids_is_known_by_its_streamers_hero(database):
    run = database.run_now
    run(play, "old", "1", 7, "old")
    run(play, "friend", "2", 3, "somebody")
    run(channel_ids.follow, "new", "1")
    run(channel_ids.follow, "viewer", "2")
    assert [run(progress, login) for login in ("new", "viewer", "friend")] == [of(7, "1"), of(1), of(3, "2")]


@pytest.mark.parametrize("waves", [(7, 3), (3, 7)])
def test_what_was_played_under_both_logins_is_joined(database, waves):
    run = database.run_now
    for login, user_id, wave, until in (("old", "ada", waves[0], 50), ("new", "bo", waves[1], None)):
        run(play, login, user_id, wave)
        run(players.enrol, login, Profile("both", "both", "mage"))
        run(bans.add, login, "pest", "twitch", until)
    run(channel_ids.rename, "old", "new")
    town = run(town_of, "new")
    assert (town.wave, town.stock, town.periods) == (7, {"wood": 20}, 10)
    assert run(progress, "new")[1] == ["ada", "bo", "both"]
    assert run(bans.load, "new", 99).keys() >= {("pest", "twitch"), ("troll of ada", "blocked")}


def test_however_logins_pass_around_each_account_keeps_its_own_players(database):
    dice, played = Random(1), {twitch_id: set() for twitch_id in "123"}
    for turn in range(25):
        login, twitch_id = dice.choice("abcd"), dice.choice("123")
        database.run_now(issue, login, str(turn))
        database.run_now(town_of, login)
        database.run_now(channel_ids.follow, login, twitch_id)
        theirs = select(members.c.user_id).where(members.c.channel == login)
        assert database.run_now(lambda c, query=theirs: set(c.scalars(query))) == played[twitch_id]
        database.run_now(players.enrol, login, Profile(str(turn), "", "mage"))
        played[twitch_id].add(str(turn))


def test_the_migration_takes_the_ids_that_servers_have_noted(database_url):
    url = make_url(database_url)
    engine = create_engine(url if url.drivername == "sqlite" else url.set(drivername="postgresql+psycopg"))
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "5")
        for statement in (
            "channels VALUES ('hosted', '{\"wave\": 7}'), ('unheard', '{}'), ('local', '{}')",
            "tenures (channel, twitch_id, fence, live) VALUES ('hosted', '1', 1, false)",
            "tenures (channel, fence, live) VALUES ('unheard', 1, false)",
            "overlay_keys VALUES ('key', 'hosted', 0)",
            "bans VALUES ('hosted', 'troll', 'blocked', NULL)",
        ):
            connection.execute(text(f"INSERT INTO {statement}"))
    engine.dispose()

    with contextlib.closing(Database(database_url)) as database:
        assert database.run_now(channel_ids.known) == {"hosted": "1", "unheard": None, "local": None}
        database.run_now(channel_ids.follow, "new", "1")
        assert database.run_now(progress, "new") == (7, [], ["troll"], [])
        assert database.run_now(overlay_keys.channels_of, ["key"]) == {"key": "new"}

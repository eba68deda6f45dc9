"""A stream from start to finish, through the installed command."""

import signal

import pytest

from tests.support.twitch import wait_until

PARTY = {"1": ("Ada", "mage"), "2": ("Bob", "warrior"), "3": ("アダ", "ranger")}


async def shows(game, twitch, route, condition):
    async def check():
        entries = await game.listed(twitch.channel, route)
        return condition(entries) and entries

    return await game.until(check)


async def log_in(chatkeep, twitch):
    async with chatkeep("login", CHATKEEP_TWITCH__CLIENT_ID=twitch.client_id) as login:
        assert await login.ends() == 0
    assert twitch.oauth.user_code in login.output and f"Logged in as {twitch.channel}" in login.output
    return login.output


async def opens(game, twitch):
    await game.serving()
    await game.says("Reading #")
    await twitch.wait_for_reader()


@pytest.mark.parametrize("logged_in", [True, False], ids=["logged in", "guest"])
async def test_chat_wins_a_wave_and_keeps_its_pay_over_a_restart(chatkeep, twitch, logged_in):
    printed = await log_in(chatkeep, twitch) if logged_in else ""
    async with chatkeep("--channel", twitch.channel, "--headless") as game:
        await opens(game, twitch)
        assert (bool(twitch.eventsub.readers()), bool(twitch.irc.readers())) == (logged_in, not logged_in)
        for user_id, (name, hero_class) in PARTY.items():
            for text in (f"!join {hero_class}", "!attack nearest", "skill 1", "what a game"):
                await twitch.say(user_id, name, text, login=f"viewer{user_id}")
        await twitch.say("1", "Ada", "!skill 9")
        heroes = await shows(game, twitch, "roster", lambda heroes: heroes.keys() == PARTY.keys())
        assert {user_id: (hero["name"], hero["class"]) for user_id, hero in heroes.items()} == PARTY

        await game.says(r"(?s)Wave 1 won.*Wave 1 paid|Wave 1 paid.*Wave 1 won")
        for user_id, (name, _) in PARTY.items():
            await twitch.say(user_id, name, "!leave", login=f"viewer{user_id}")
        await game.until(lambda: is_empty(game, twitch))
        earned = await game.listed(twitch.channel, "leaderboard")
        assert earned.keys() == PARTY.keys() and all(p["xp"] and p["gold"] for p in earned.values())
        if logged_in:
            await game.until(lambda: "try !skill" in str(twitch.sent))
        game.signal_all(signal.SIGINT)
        assert await game.ends() == 0
    printed += game.output

    await wait_until(lambda: not twitch.readers())
    restart = chatkeep("--channel", twitch.channel, "--headless", CHATKEEP_WAVES__BREAK_SECONDS="3600")
    async with restart as game:
        await opens(game, twitch)
        assert await game.listed(twitch.channel, "leaderboard") == earned

        await twitch.say("1", "Countess", "!join")
        await twitch.say("9", "Ada", "!join priest")
        heroes = await shows(game, twitch, "roster", lambda heroes: heroes.keys() == {"1", "9"})
        assert [(hero["name"], hero["class"]) for hero in heroes.values()] == [
            ("Countess", "mage"),
            ("Ada", "priest"),
        ]
        board = await game.listed(twitch.channel, "leaderboard")
        assert (board["1"], board["9"]["xp"]) == (earned["1"] | {"name": "Countess"}, 0)
        game.process.terminate()
        assert await game.ends() == 0
    printed += game.output

    assert bool(twitch.oauth.secrets) == bool(twitch.sent) == logged_in
    assert [secret for secret in twitch.oauth.secrets if secret in printed] == []
    assert twitch.helix.broken_rules == []


async def is_empty(game, twitch):
    return await game.get(f"/api/v1/channels/{twitch.channel}/roster") == {"heroes": []}

"""The card that ends a stream."""

from app.rules.channel_events import Banned
from app.rules.command_words import CommandWords
from overlay.hud.model import HudModel
from overlay.sim.snapshot import Snapshotter


def card_words(game):
    card = HudModel().hud(Snapshotter(game.world).frame(), CommandWords()).card
    rows = (card.title, *card.rows) if card else ()
    return " ".join(getattr(widget, "text", "") for row in rows for widget in row.left + row.right)


def after_two_waves(besiege):
    game = besiege(2, like={})
    game.run_until(lambda: len([reward for reward in game.rewards if reward.gold]) == 4, 240_000)
    return game


def test_it_names_the_best_and_holds_the_next_wave_until_play_resumes(besiege):
    game = after_two_waves(besiege)
    game.moderate("!keep end")
    game.run(60_000)
    most = max(sum(it.damage for it in game.rewards if it.user_id == name) for name in ("v0", "v1"))

    assert "2 heroes won 2 waves" in card_words(game)
    assert f"{most:,} damage" in card_words(game)
    assert not game.battle.spawner
    game.moderate("!keep resume")
    game.start_wave()
    assert "Tonight" not in card_words(game)


def test_a_ban_takes_a_name_off_it(besiege):
    game = after_two_waves(besiege)
    game.moderate("!keep end")
    name = game.world.staging.closing.best[0][1]
    game.serve(lambda: game.rig.host.happen(Banned(name)))
    assert "Tonight's best" in card_words(game)
    assert name not in card_words(game)

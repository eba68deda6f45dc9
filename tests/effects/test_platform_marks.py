"""A viewer from another platform cannot pass on stream for a Twitch viewer of the same name."""

import re

from app.protocol import Told
from app.rules.viewer import Viewer
from app.runtime.api.chronicle import chronicle_of
from app.runtime.api.local_channel import leaderboard_of
from overlay.sim.snapshot import Snapshotter
from overlay.view.drawing.labels import shown_name

ADA = Viewer("youtube:UC1234", "Ada")


def say(town, text, viewer=ADA):
    town.serve(lambda: town.rig.chat.hear(viewer, text))
    town.run(1500)


def test_every_line_list_and_card_that_names_them_has_the_mark(besiege):
    town = besiege(0)
    host, content = town.rig.host, town.catalog.content
    for text in ("!join", "!stats", "!me"):
        say(town, text)
    town.finish_wave()
    say(town, "!pick 1")
    town.serve(lambda: host.set_off("fireworks", ADA))
    for _ in range(9):
        town.finish_wave()
    say(town, "!top")
    town.moderate("!keep end")
    town.run(500)

    lines = [line for it in town.seen(Told) for line in (it.text, *it.card) if "Ada" in line]
    assert [line for line in lines if re.search(r"Ada(?! \[YT\])", line)] == []
    for words in ("chose", "sets off fireworks", "1. Ada"):
        assert any(words in line for line in lines)
    assert {name for _, name, *_ in town.battle.schedule.staging.closing.best} == {"Ada [YT]"}
    leader = town.wait(leaderboard_of(host.moderation, content)).players[0]
    assert (leader.name, leader.shown_name) == ("Ada", "Ada [YT]")
    book = town.wait(chronicle_of(town.rig.database, host.channel, content, lambda _: False))
    assert book.records["damage"].shown_name == "Ada [YT]"


def test_a_name_that_the_lettering_lacks_has_a_stand_in_with_the_mark(besiege):
    town = besiege(0)
    say(town, "!join", Viewer(ADA.user_id, "\U00013000"))
    (plate,) = Snapshotter(town.world).frame().plates.values()
    assert shown_name(plate) == "Hero 1234 [YT]"

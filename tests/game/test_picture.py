"""The picture's settings and the arena's standings, on their way from the master to a frame."""

import msgspec

from app import protocol
from app.picture import Picture
from app.protocol import Load, Staging, Update
from app.rules.channel_events import Banned
from app.rules.outcomes import Message
from app.rules.viewer import Viewer
from overlay.broadcast import Broadcast
from overlay.sim.snapshot import Snapshotter

MOD = Viewer("mod", "mod", moderator=True)


def status(arena):
    arena.flush()
    return Snapshotter(arena.world).frame().status


def link_with(arena, layout="strip", **own):
    arena.rig.host.receive(protocol.encode(Load(0, layout, Picture(**own))))


def test_a_choice_stands_over_the_overlays_settings_until_that_setting_is_edited(arena):
    assert status(arena).picture is None
    link_with(arena, scale=1.5, message="Back soon")
    arena.rig.host.moderation.picture.change({"scale": 2.0, "keep_side": "right"})
    link_with(arena, scale=1.5, message="Back soon")
    assert status(arena).picture == Picture(scale=2.0, keep_side="right", message="Back soon")
    link_with(arena, scale=0.5, message="Back soon")
    assert status(arena).picture == Picture(scale=0.5, keep_side="right", message="Back soon")


def test_a_switch_from_the_arena_returns_to_the_layout_before_it(arena):
    shown = []
    for line in ("layout lane", "layout", "layout", "layout strip", "layout arena", "layout"):
        arena.serve(lambda line=line: arena.rig.chat.hear(MOD, f"!keep {line}"))
        shown.append(status(arena).layout)
    assert shown == ["lane", "arena", "lane", "strip", "arena", "strip"]


def test_a_released_overlay_reads_the_new_messages():
    class Released(Message, tag="Staging"):
        paused: bool
        hidden: bool
        layout: str

    class ReleasedUpdate(Message, tag="Update"):
        clock_ms: int
        events: list[Released]
        watched: bool

    sent = protocol.encode(Update(5, [Staging(True, False, "lane", Picture(), Picture())], True, ()))
    assert msgspec.json.decode(sent, type=ReleasedUpdate).events == [Released(True, False, "lane")]


def test_the_picture_goes_to_pages_when_it_changes_and_not_in_every_frame(arena):
    broadcast, snapshotter, casts = Broadcast(), Snapshotter(arena.world), []
    for message in ("Back soon", "Back soon", "Back now"):
        link_with(arena, message=message)
        arena.run(1000)
        casts.append(broadcast.roster(frame := snapshotter.frame()))
        assert b"keep_side" not in broadcast.field(frame, snapshotter.target_numbers())
    assert (b"Back soon" in casts[0], casts[1], b"Back now" in casts[2]) == (True, b"", True)


def test_the_standings_follow_pay_and_lose_a_banned_viewer_at_once(make_arena):
    arena, sent = make_arena(waves=True), []
    arena.rig.host.on_update = lambda update: update.standings is None or sent.append(update.standings)
    arena.join("ada")
    arena.join("troll", xp=500)
    arena.finish_wave()
    arena.run(5500)
    paid = [(name, arena.profile(name).xp) for name in ("troll", "ada")]
    assert [(row.name, row.xp) for row in sent[-1]] == paid
    arena.serve(lambda: arena.rig.host.happen(Banned("troll")))
    arena.rig.host.watch(lambda view, is_roster: None)
    arena.run(500)
    assert arena.rig.session.publish()[0].status.standings == sent[-1]
    assert [row.name for row in sent[-1]] == ["ada"]
    times = len(sent)
    arena.run(1000)
    assert len(sent) == times
    arena.rig.connect()
    arena.flush()
    assert sent[times:] == [sent[times - 1]]

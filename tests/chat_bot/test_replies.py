from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.rules.viewer import Reply, Viewer
from chat_bot.replies import LINE_START, ReplyQueue


def reply(name, text, asked=True):
    return Reply(Viewer(name, name), text, asked)


def queue_of(*replies, mode="all"):
    queue = ReplyQueue(mode)
    for one in replies:
        queue.add(one, 0)
    return queue


def post(queue, now_s):
    if line := queue.take_line(now_s):
        queue.finished(now_s)
    return line


def drain(queue):
    return [line for second in range(120) if (line := post(queue, second))]


@pytest.mark.parametrize(
    ("mode", "lines"),
    [("off", []), ("asked", ["[Keep] @bo answer"]), ("all", ["[Keep] @bo answer | @ada notice"])],
)
def test_the_setting_decides_what_is_said_and_answers_go_first(mode, lines):
    assert drain(queue_of(reply("ada", "notice", asked=False), reply("bo", "answer"), mode=mode)) == lines


def test_viewers_who_get_the_same_words_share_them():
    queue = queue_of(reply("ada", "help"), reply("bo", "stats"), reply("cy", "help"))
    assert drain(queue) == ["[Keep] @ada @cy help | @bo stats"]


def test_a_spammer_gets_only_the_newest_reply_and_delays_nobody():
    queue = queue_of(*(reply("ada", f"answer {n}") for n in range(1000)), reply("bo", "hello"))
    assert drain(queue) == ["[Keep] @ada answer 999 | @bo hello"]


def test_a_notice_never_takes_the_place_of_an_answer():
    queue = queue_of(reply("ada", "answer"), reply("ada", "notice", asked=False))
    assert drain(queue) == ["[Keep] @ada answer"]


def test_a_stale_reply_is_dropped():
    queue = queue_of(reply("ada", "old"))
    queue.add(reply("bo", "fresh"), 20)
    assert post(queue, 31) == "[Keep] @bo fresh"


def test_a_viewer_is_not_told_the_same_thing_twice_in_30_seconds():
    queue = queue_of(reply("ada", "stats"), reply("bo", "hint"))
    post(queue, 0)
    queue.add(reply("ada", "stats"), 29)
    assert post(queue, 29) is None
    queue.add(reply("ada", "stats"), 32)
    assert post(queue, 32) == "[Keep] @ada stats"


def test_a_full_queue_drops_notices_first_and_then_the_oldest():
    crowd = [reply(f"v{n}", "hi") for n in range(300)]
    said = " ".join(drain(queue_of(*crowd, reply("late", "notice", asked=False)))).split()
    assert [word for word in said if word.startswith("@")] == [f"@v{n}" for n in range(100, 300)]


def test_a_long_reply_is_cut_to_fit_on_one_line():
    (line,) = drain(queue_of(reply("ada", "a\r\n\x01b " * 500)))
    assert len(line) == 500
    assert line.startswith("[Keep] @ada a b a b")


def test_the_gap_counts_from_the_end_of_a_slow_post():
    queue = queue_of(reply("ada", "one"))
    queue.take_line(0)
    queue.add(reply("bo", "two"), 1)
    queue.finished(5)
    assert post(queue, 5.9) is None
    assert post(queue, 7) == "[Keep] @bo two"


def test_throttling_pauses_longer_each_time_and_keeps_the_newest_replies():
    queue = queue_of(reply("ada", "one"), reply("bo", "old"))
    queue.take_line(0)
    queue.add(reply("bo", "new"), 0)
    queue.throttled(0)
    assert queue.take_line(9) is None
    assert queue.take_line(10) == "[Keep] @ada one | @bo new"

    queue.throttled(10)
    queue.add(reply("cy", "later"), 20)
    assert queue.take_line(29) is None
    assert queue.take_line(30) == "[Keep] @cy later"


def test_an_endless_crowd_gets_at_most_20_lines_in_30_seconds():
    queue, times = ReplyQueue("all"), []
    for tick in range(2000):
        queue.add(reply(f"v{tick}", f"answer {tick}"), tick / 20)
        if post(queue, tick / 20):
            times.append(tick / 20)
    assert len(times) > 50
    assert all(later - earlier > 30 for earlier, later in zip(times, times[20:], strict=False))


NAMES = st.sampled_from(["ada", "bo", "/ban", "!join", ".me"])
TEXTS = st.sampled_from(["help", "/ban ada", "x" * 300, "x" * 600, "x" * 601]) | st.text()


@settings(deadline=None)
@given(st.lists(st.tuples(st.floats(0, 3), NAMES, TEXTS), max_size=40))
def test_every_line_is_one_that_twitch_accepts(requests):
    queue, now_s, posted = ReplyQueue("all"), 0, []
    for wait_s, name, text in requests:
        now_s += wait_s
        queue.add(reply(name, text), now_s)
        if line := post(queue, now_s):
            assert line.startswith(LINE_START)
            assert len(line) <= 500
            assert line.isprintable()
            assert line not in [earlier for at_s, earlier in posted if now_s - at_s <= 30]
            posted.append((now_s, line))
    assert all(later - earlier >= 1 for (earlier, _), (later, _) in pairwise(posted))

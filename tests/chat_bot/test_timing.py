from chat_bot.twitch import timing
from chat_bot.twitch.eventsub import socket


def test_the_waits_add_up_to_no_more_than_30_seconds():
    assert timing.longest_recovery_s() <= 30


def test_a_keepalive_that_is_a_little_late_is_not_taken_for_silence():
    # The watch looks at intervals, so it may give up one interval early.
    assert timing.SILENCE_S * (1 - 1 / socket.SILENCE_CHECKS) >= socket.KEEPALIVE_S + 2

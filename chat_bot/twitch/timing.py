"""Every wait that stands between a fault and hearing chat again, in seconds."""

# One request, or one stage of connecting. The first to run out ends the attempt.
STEP_S = 10.0
# Twitch speaks on EventSub at least every 10 s.
SILENCE_S = 14.0
# How long the old connection is still read after a requested move.
DRAIN_S = 1.0
CLOSE_S = 0.1
# A guest joins a login as its standby after the first wait, or once the login has failed for the second.
STANDBY_AFTER_S = 10.0
GUEST_AFTER_S = 1.0
RETRY_DELAYS_S: tuple[float, ...] = (0.1, 1, 2, 4)
# Between the hub's tries at a channel that Twitch will not let it into.
REJOIN_DELAYS_S: tuple[float, ...] = (15, 60, 300)


def longest_recovery_s() -> float:
    """From Twitch's return: the wait under way runs out, sockets close, a pause, then a step to connect."""
    return max(STEP_S, DRAIN_S + SILENCE_S) + 2 * CLOSE_S + max(RETRY_DELAYS_S) + STEP_S

"""What a channel keeps between streams."""

from msgspec import Struct


class Town(Struct):
    wave: int = 1  # the next to be fought
    best_wave: int = 0  # the highest won

"""Shares and their differences, each with its 95% interval."""

import math
from dataclasses import dataclass
from statistics import fmean, stdev

_Z = 1.96


@dataclass(frozen=True)
class Figure:
    """In percent, or in points."""

    value: float
    low: float
    high: float
    of: str

    def __str__(self):
        return f"{self.value:.0f} ({self.low:.0f} to {self.high:.0f}; {self.of})"

    def verdict(self, least=-math.inf, most=math.inf):
        if not least <= self.value <= most:
            return "**missed**" if self.high < least or self.low > most else "**missed**, within the interval"
        return "met" if least <= self.low and self.high <= most else "met, not surely"


def share(outcomes):
    """Wilson's interval."""
    outcomes = list(outcomes)
    count, mean = len(outcomes), fmean(outcomes)
    middle = (mean + _Z**2 / 2 / count) / (1 + _Z**2 / count)
    half = _Z * math.sqrt(mean * (1 - mean) / count + _Z**2 / 4 / count**2) / (1 + _Z**2 / count)
    return Figure(100 * mean, 100 * (middle - half), 100 * (middle + half), f"{sum(outcomes)} of {count}")


def gain(of, over):
    """Newcombe's interval for the difference of two shares."""
    value = of.value - over.value
    below = math.hypot(of.value - of.low, over.high - over.value)
    above = math.hypot(of.high - of.value, over.value - over.low)
    return Figure(value, value - below, value + above, f"{of.of} against {over.of}")


def mean_percent(ratios):
    ratios = [100 * ratio for ratio in ratios]
    half = _Z * stdev(ratios) / math.sqrt(len(ratios)) if len(ratios) > 1 else math.inf
    return Figure(fmean(ratios), fmean(ratios) - half, fmean(ratios) + half, f"{len(ratios)} towns")

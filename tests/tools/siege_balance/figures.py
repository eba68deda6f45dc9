"""Shares and their differences, each with its 95% interval."""

import math
from dataclasses import dataclass
from random import Random
from statistics import fmean, stdev

_Z = 1.96
_RESAMPLES = 400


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


def summed(scores):
    return {name: sum(each[name] for each in scores) for name in scores[0]}


def _best_of_three(scores, name):
    """The share of its offers that it tops. A tie is shared."""
    worse = sum(score < scores[name] for score in scores.values())
    equal = sum(score == scores[name] for score in scores.values()) - 1
    return (math.comb(worse, 2) + worse * equal / 2 + math.comb(equal, 2) / 3) / math.comb(len(scores) - 1, 2)


def most_often_best(parties):
    """Each party is a score for each name on each seed. The interval is from drawing the seeds again."""

    def percent(name, scores):
        return 100 * fmean(_best_of_three(each, name) for each in scores)

    scores, dice = [summed(seeds) for seeds in parties], Random(0)
    top = max(scores[0], key=lambda name: percent(name, scores))
    drawn = sorted(
        percent(top, [summed(dice.choices(seeds, k=len(seeds))) for seeds in parties])
        for _ in range(_RESAMPLES)
    )
    low, high = drawn[_RESAMPLES // 40], drawn[-1 - _RESAMPLES // 40]
    return top, Figure(percent(top, scores), low, high, f"{len(parties)} parties")

"""Which crises a wave brings."""

from collections.abc import Sequence
from random import Random

from app.rules.command_words import CommandWords
from app.rules.content import Content


def plan_crises(
    content: Content,
    words: CommandWords,
    kinds: Sequence[str],
    turn: int,
    peril: int,
    overlap: float,
    dice: Random,
) -> list[str]:
    """A boss brings its own. The rest take turns, and `turn` counts the waves that have had one of those."""
    possible = {
        name: crisis
        for name, crisis in content.crises.items()
        if crisis.first_peril <= peril and words.word_for(crisis.verb)
    }
    plain = [name for name, crisis in possible.items() if not crisis.with_boss]
    if content.monsters[kinds[0]].boss:
        any_boss = [name for name, crisis in possible.items() if crisis.with_boss]
        choices = [name for name in any_boss if kinds[0] in possible[name].bosses] or any_boss
        first = [dice.choice(choices)] if choices else []
    else:
        first = [plain[turn % len(plain)]] if plain else []
    if not first or dice.random() >= overlap:
        return first
    # Two places, or two casts, could not be told apart.
    verb = possible[first[0]].verb
    others = [
        name for name in plain if name not in first and (verb == "attack" or possible[name].verb != verb)
    ]
    return first + dice.sample(others, min(len(others), 1))

"""What a viewer typed, without Twitch's additions. Both readers use it, so that they hear the same."""

import re
from collections.abc import Collection

_ACTION = "\x01ACTION "
# A channel may have cheers of its own, such as Corgo100. The shortest that Twitch has is uni1.
_CHEER = re.compile(r"[0-9]?[A-Za-z]{3}(?:[A-Za-z0-9]{0,30}[A-Za-z])?([1-9][0-9]{0,6})")


def without_action(text: str) -> str:
    """`/me` wraps the line."""
    return text.removeprefix(_ACTION).removesuffix("\x01") if text.startswith(_ACTION) else text


def without_pictures(text: str, *, emotes: Collection[str], bits: int) -> str:
    """Without the words that chat shows as an emote or a cheer."""
    if not emotes and not bits:
        return text
    words = [word for word in text.split(" ") if word not in emotes]
    # IRC tells only the total. The largest go first, so that "Cheer100 skill1" keeps its command.
    amounts = {place: int(found[1]) for place, word in enumerate(words) if (found := _CHEER.fullmatch(word))}
    for place in sorted(amounts, key=lambda place: -amounts[place]):
        if amounts[place] <= bits:
            bits -= amounts[place]
            words[place] = ""
    return " ".join(filter(None, words))

"""The card at the field's far end. To add one, write its function and list it at the end of this file."""

from collections.abc import Callable, Mapping

from app.plural import counted
from overlay.art.legibility import LEGIBLE_BRIGHTNESS, brightened
from overlay.art.outfits import known_sprite, load_of
from overlay.frame import Offer, TownStatus
from overlay.hud import chronicle, sieges
from overlay.hud.state import HudState
from overlay.hud.style import CLOSING_CARD_WIDTH, MOST_CARD_ROWS
from overlay.hud.widgets import Card, Icon, Row, Text, Widget, Widgets

RECAP_MS = 9000
_DEEDS = {"damage": "sword.5", "healing": "effect.heal", "tanking": "effect.shield", "gathering": "pickaxe"}
_MOST_ROWS = max(MOST_CARD_ROWS.values())
_MOST_STANDINGS = 5


def cost(amounts: Mapping[str, int], stock: Mapping[str, int]) -> Widgets:
    """What the stock cannot pay is red."""
    widgets: list[Widget] = []
    for material, amount in amounts.items():
        affordable = stock.get(material, 0) >= amount
        widgets += Icon(load_of(material), 19), Text(str(amount), "plain" if affordable else "bad")
    return tuple(widgets)


def offer_row(town: TownStatus, offer: Offer, text: str, *, lit: bool) -> Row:
    icon = known_sprite(offer.sprite, "building") if offer.tiles else "effect.buff"
    votes = (Text(f"+{offer.votes}", "note"),) if offer.votes else ()
    about = (Text(offer.about, "note", small=True),) if offer.about else ()
    return Row((Icon(icon, 24), Text(text), *about), (*votes, *cost(offer.cost, town.stock)), lit)


def leading(town: TownStatus) -> list[Offer]:
    return sorted(town.offers, key=lambda offer: (offer.id != town.next_up, -offer.votes))


def closing(state: HudState) -> Card | None:
    """The stream's best."""
    if (night := state.frame.status.closing) is None:
        return None
    won = [counted(night.waves_won, "wave")] + [counted(night.sieges_won, "siege")] * bool(night.sieges_won)
    heroes = "1 hero" if night.heroes == 1 else f"{night.heroes} heroes"
    totals = (Text(f"{heroes} won {' and '.join(won)}", "note"),) if night.waves_won else ()
    rows = tuple(
        Row(
            (
                Icon(_DEEDS.get(deed, "helm"), 24),
                Text(name, colour=brightened(colour, LEGIBLE_BRIGHTNESS), fallback="A hero"),
            ),
            (Text(f"{amount:,} {deed}", "note"),),
        )
        for deed, name, colour, amount in night.best
    )
    title = Row(
        (Icon("castle", 20), Text("Tonight's best" if rows else "Thanks for watching!", "title")), totals
    )
    return Card(title, rows, CLOSING_CARD_WIDTH, in_lane=True)


def recap(state: HudState) -> Card | None:
    """Who did most in the last wave."""
    last, frame = state.recap, state.frame
    # The card stands where monsters come in.
    if last is None or frame.status.phase == "wave" or abs(frame.time_ms - last.time_ms) > RECAP_MS:
        return None
    rows = []
    for credit in last.credits[:_MOST_ROWS]:
        if plate := frame.plates.get(credit.unit):
            amount = Text(f"{credit.amount:,} {credit.deed}", "note")
            rows.append(Row((Icon(_DEEDS[credit.deed], 24), sieges.named(plate)), (amount,)))
    return Card(Row((Text(f"Best of wave {last.wave}", "title"),)), tuple(rows)) if rows else None


def ballot(state: HudState) -> Card | None:
    """The leading projects, each by the word that votes for it. The one that comes next is lit."""
    town = state.frame.town
    if not town.offers or state.frame.status.phase != "break":
        return None
    offers = leading(town)[:_MOST_ROWS]
    if town.overruled:
        title = Row((Text("The streamer chose what is next", "title"),))
    elif vote := state.words.typed(f"vote {offers[0].id}"):
        title = Row((Text(vote, "good"),), (Text("what to build next", "note"),))
    else:
        title = Row((Text("What the town may build", "title"),))
    return Card(title, tuple(offer_row(town, each, each.id, lit=each.id == town.next_up) for each in offers))


def leaderboard(state: HudState) -> Card | None:
    """The channel's best, whether or not they are here. It stands in the arena's sky."""
    rows = tuple(
        Row(
            (
                Text(f"{place}", "note"),
                Text(each.name, "title" if place == 1 else "plain", fallback="A hero"),
            ),
            (Text(f"level {each.level}", "note", small=True),),
        )
        for place, each in enumerate(state.frame.status.standings[:_MOST_STANDINGS], 1)
    )
    return Card(Row((Icon("helm", 18), Text("Top heroes", "title"))), rows) if rows else None


# There is room for one: the first that has something to say.
CARDS: tuple[Callable[[HudState], Card | None], ...] = (
    closing,
    sieges.ending,
    sieges.regions,
    sieges.relics,
    recap,
    chronicle.card,
    ballot,
)

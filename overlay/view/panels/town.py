"""The town's economy in the HUD: the stockpile, the project and the vote."""

from app.config import ChatSettings
from overlay.frame import Offer, TownStatus
from overlay.view.drawing import colours
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.looks import known_sprite
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import Box
from overlay.view.drawing.quads import NO_QUADS, Quads, bar, joined
from overlay.view.drawing.stage import Stage
from overlay.view.panels import cards
from overlay.view.panels.cards import Line

_MOST_OFFERS = {"strip": 4, "arena": 6}
_MOST_MATERIALS = 4
_TEXT = 0.75
_PROJECT_WIDTH = 130


def offer_line(town: TownStatus, offer: Offer, text: str, *, lit: bool) -> Line:
    icon = known_sprite(offer.sprite, "building") if offer.tiles else "effect.buff"
    votes = f"+{offer.votes}" if offer.votes else ""
    return Line(text, icon=icon, note=votes, cost=offer.cost, stock=town.stock, lit=lit)


def _brief(amount: int) -> str:
    return str(amount) if amount < 10_000 else f"{amount // 1000}k"


def stockpile(town: TownStatus, labels: Labels, room: Occupancy, at: Box) -> tuple[Quads, float]:
    """A panel from the left edge of `at`, as wide as it needs, and its right edge."""
    if not town.materials:
        return NO_QUADS, at.left
    parts, x, middle = [], at.left + 8, at.top + at.height / 2
    for material in town.materials[:_MOST_MATERIALS]:
        amount = _brief(town.stock.get(material, 0))
        parts += [
            cards.icon(cards.material_cell(material), x + 9, middle, 18),
            labels.write(amount, x + 20, middle, scale=_TEXT),
        ]
        x += 28 + 7.5 * max(len(amount), 2)
    if town.project:
        name = labels.fitted(town.project, _PROJECT_WIDTH / _TEXT)
        parts += [
            bar(x, middle - 8, _PROJECT_WIDTH, 16, town.progress, colours.BLUE),
            labels.write(name, x + _PROJECT_WIDTH / 2, middle, scale=_TEXT, align=0.5),
        ]
        x += _PROJECT_WIDTH + 7
    return joined([cards.panel(room, at._replace(width=x - at.left)), *parts]), x


def ballot(stage: Stage, labels: Labels, room: Occupancy, chat: ChatSettings) -> Quads:
    """The leading projects, each by the word that votes for it. The one that comes next is lit."""
    town = stage.frame.town
    if not town.offers or stage.frame.status.phase != "break":
        return NO_QUADS
    leading = sorted(town.offers, key=lambda offer: (offer.id != town.next_up, -offer.votes))
    lines = [
        offer_line(town, offer, offer.id, lit=offer.id == town.next_up)
        for offer in leading[: _MOST_OFFERS[stage.projection.layout]]
    ]
    title = (
        Line("The streamer chose what is next", colours.GOLD)
        if town.overruled
        else Line(
            chat.reworded(f"{chat.prefix}vote {leading[0].id}"), colours.LIME, note="what to build next"
        )
    )
    return cards.card(stage.projection, labels, room, title, lines)

"""Framed panels, and the card: a titled list at the field's far end, where no one stands in a break."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.rules.field import Point
from overlay.art.atlas import Cells, bake
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.occupancy import Occupancy
from overlay.view.drawing.projection import FOOTER_HEIGHT, Box, Projection
from overlay.view.drawing.quads import Quads, boxes, cell, joined, listed, one_box, stamp

TEXT_WIDTH = 400  # before scaling
_SCALE = {"strip": 0.75, "arena": 1.0}
_STEP = 24
_EDGE = 6
_WOOD = colours.from_palette("n")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    colour: Colour = colours.WHITE
    icon: str = ""
    note: str = ""  # at the right end
    cost: Mapping[str, int] = field(default_factory=dict)
    stock: Mapping[str, int] = field(default_factory=dict)  # a cost beyond it is red
    lit: bool = False


def panel(room: Occupancy, box: Box) -> Quads:
    room.take(*box)
    return listed(
        [one_box(*box, colours.INK), one_box(*box.grown(-1), _WOOD), one_box(*box.grown(-3), colours.INK)]
    )


def icon(picture: Cells, x: float, y: float, size: float, *, facing: int = 1) -> Quads:
    """Any picture, centred and fitted into a square."""
    scale = size / max(picture[2:4])
    across, down = (picture[4:6] - picture[2:4] / 2) * scale
    return stamp(picture, x + across * facing, y + down, scale * facing)


def material_cell(material: str) -> Cells:
    return bake().cells.get(f"load.{material}", cell("load"))


def _box(projection: Projection, lines: int) -> Box:
    scale = _SCALE[projection.layout]
    width, height = (TEXT_WIDTH + 44) * scale, (lines + 1) * _STEP * scale + 2 * _EDGE
    strip = projection.layout == "strip"
    top = projection.height - FOOTER_HEIGHT - height - 4 if strip else 170
    return Box(projection.width - width - 6, top, width, height)


def row_at(projection: Projection, lines: int, pointer: Point) -> int | None:
    box = _box(projection, lines)
    row = int((pointer[1] - box.top - _EDGE) // (_STEP * _SCALE[projection.layout])) - 1
    return row if box.holds(pointer) and 0 <= row < lines else None


def card(
    projection: Projection, labels: Labels, room: Occupancy, title: Line, lines: Sequence[Line]
) -> Quads:
    box, scale = _box(projection, len(lines)), _SCALE[projection.layout]
    parts, step = [panel(room, box)], _STEP * scale
    for place, line in enumerate((title, *lines)):
        top = box.top + _EDGE + place * step
        left, right, middle = box.left + _EDGE + 2, box.left + box.width - _EDGE - 2, top + step / 2 - 1
        if line.lit:
            parts.append(boxes(box.left + 4, top, box.width - 8, step, colours.SLATE))
        if line.icon:
            parts.append(icon(cell(line.icon), left + step / 2, middle + 1, step))
            left += step + 3
        for material, amount in reversed(list(line.cost.items())):
            colour = colours.WHITE if line.stock.get(material, 0) >= amount else colours.SALMON
            parts.append(labels.write(str(amount), right, middle, scale=scale, colour=colour, align=1))
            right -= labels.width(str(amount), scale) + step
            parts.append(icon(material_cell(material), right + step * 0.6, middle + 1, step * 0.8))
        if line.note:
            parts.append(labels.write(line.note, right, middle, scale=scale, colour=colours.BONE, align=1))
            right -= labels.width(line.note, scale) + 4
        text = labels.fitted(line.text, (right - left) / scale)
        parts.append(labels.write(text, left, middle, scale=scale, colour=line.colour))
    return joined(parts)

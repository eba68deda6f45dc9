"""What lies under the fight: the arena's terrain or the others' turf, and the grid."""

from functools import lru_cache

import numpy as np

from app.rules import field
from app.rules.regions.content import Scenery
from overlay.art import SCENERY
from overlay.hud.style import SMALL_TEXT
from overlay.view.drawing import colours
from overlay.view.drawing.colours import Colour, faded
from overlay.view.drawing.labels import Labels
from overlay.view.drawing.projection import FOOTER_HEIGHT, Projection
from overlay.view.drawing.quads import (
    Floats,
    Quads,
    Rows,
    boxes,
    cell,
    joined,
    listed,
    one_box,
    stamp,
    stamps,
)

_CELL_WIDTH, _CELL_HEIGHT = field.WIDTH / len(field.COLUMNS), field.HEIGHT / field.ROWS
_TURF_SHADE = 0.85  # the strip's ground is darker than the arena's
_VERGE_GAP = 150
PLAIN_SCENERY = Scenery()
_BLOCK = 4  # points; the grain of the terrain


@lru_cache(maxsize=4)
def backdrop(
    projection: Projection, *, ground: bool = True, grid: bool = True, scenery: Scenery = PLAIN_SCENERY
) -> Quads:
    parts = (
        [_ground(projection, scenery)]
        if ground
        else [_verge(projection, scenery)] * (scenery != PLAIN_SCENERY)
    )
    if grid and projection.layout == "lane":
        parts.append(_column_lines(projection))
    elif grid:
        shade, lines = (0.07, 0.12) if projection.layout == "arena" else (0.12, 0.14)
        parts.append(_grid(projection, shade, lines) if ground else _grid(projection, 0.3, 0.7))
    # The footer names the zones all the time, and the lane has none.
    if grid or (ground and projection.layout != "lane"):
        parts.append(_pennants(projection))
    return joined(parts)


@lru_cache(maxsize=2)
def _ground(projection: Projection, scenery: Scenery) -> Quads:
    if projection.layout != "arena":
        return _turf(projection, scenery)
    horizon = projection.field_top - 26
    return joined([paint(projection, horizon, scenery) for paint in (_sky, _meadow, _forest)])


def _colour(spelt: str, shade: float = 1) -> Colour:
    red, green, blue, _ = colours.parsed(spelt) or colours.INK
    return red * shade, green * shade, blue * shade, 1


def _prop(scenery: Scenery, part: str) -> Quads:
    """The usual one stands in for a name that has no picture."""
    name = getattr(scenery, part)
    return cell(name if name in SCENERY else getattr(PLAIN_SCENERY, part))


def _verge(projection: Projection, scenery: Scenery) -> Quads:
    """With no ground, a few small things along the bottom still say where this is."""
    x = np.arange(_VERGE_GAP / 2, projection.width, _VERGE_GAP)
    props = np.array([_prop(scenery, ("rock", "tuft", "flower")[place % 3]) for place in range(len(x))])
    return stamps(props, x + 40 * np.sin(x), projection.floor - 1, 2)


def _turf(projection: Projection, scenery: Scenery) -> Quads:
    """A plain strip of turf, since sprites get lost on a busy game."""
    x = np.arange(0.0, projection.width, _BLOCK)
    top = _blocky(projection.field_top - 5 + 4 * _waves(x, 5, 13, 37))
    road_top, road_bottom = _road(projection, x)
    grass, earth = _colour(scenery.ground, _TURF_SHADE), _colour(scenery.road, _TURF_SHADE)
    return joined(
        [
            _band(x, top - 2, 2, colours.INK),
            _band(x, top, road_top - top, grass),
            _band(x, road_top, road_bottom - road_top, earth),
            _band(x, road_bottom, projection.height - road_bottom, grass),
            _band(x, top, 3, _colour(scenery.edge)),
            stamps(_prop(scenery, "tuft"), x[3::11] + 9 * np.sin(x[3::11]), top[3::11] + 3, 2),
        ]
    )


def _band(x: Floats, top: Floats, height: Floats | float, colour: Colour) -> Quads:
    """A column of the terrain at each x. Neighbours that match are one box."""
    tall = np.broadcast_to(height, x.shape)
    starts = np.flatnonzero(np.diff(top, prepend=np.inf).astype(bool) | np.diff(tall, prepend=0).astype(bool))
    return boxes(x[starts], top[starts], np.diff(starts, append=len(x)) * _BLOCK, tall[starts], colour)


def _road(projection: Projection, x: Floats) -> tuple[Floats, Floats]:
    """The far and near edges of the road, which widens into the keep's yard."""
    keep_x, road_y = projection.to_screen(field.ZONES["keep"])
    if projection.mirrored:
        x, keep_x = projection.width - x, projection.width - keep_x
    bend = 2.4 * _waves(x, 150, 95) * np.clip(x / projection.width * 3 - 1, 0, 1)
    half = 2.8 + 4.4 * np.sqrt(np.clip(1 - ((x - keep_x + 20) / 170) ** 2, 0, 1))
    return (
        _blocky(road_y + (bend - half) * projection.down + 6 * _waves(x, 7, 13, 29)),
        _blocky(road_y + (bend + half) * projection.down + 6 * _waves(x, 6, 17, 23)),
    )


def _waves(x: Floats, *lengths: float) -> Floats:
    """Smooth unevenness, from -1 to 1."""
    return np.asarray(np.mean([np.sin(x / length + 3 * length) for length in lengths], axis=0))


def _blocky(values: Floats) -> Floats:
    return np.asarray(np.round(values / _BLOCK) * _BLOCK)


def _sky(projection: Projection, horizon: float, scenery: Scenery) -> Quads:
    bands = np.arange(12)
    band = np.ceil(horizon / 12)
    parts = [
        boxes(
            0,
            bands * band,
            projection.width,
            band,
            np.linspace(_colour(scenery.sky), _colour(scenery.horizon), 12),
        )
    ]
    clouds = np.arange(60, projection.width, 230)
    parts.append(
        stamps(cell("cloud"), clouds, 84 + 26 * np.sin(clouds), 4, colour=faded(_colour(scenery.clouds), 0.8))
    )
    x = np.arange(0.0, projection.width, _BLOCK)
    peaks = _blocky(horizon - 112 + 80 * np.abs(_waves(x, 83, 47)) + 8 * _waves(x, 9, 17))
    snow = _blocky(np.maximum(horizon - 92 + 7 * _waves(x, 5, 11) - peaks, 0))
    hills = _blocky(horizon - 44 + 20 * _waves(x, 131, 59, 31))
    return joined(
        [
            *parts,
            _band(x, peaks, horizon - peaks, _colour(scenery.mountains)),
            _band(x, peaks, snow, _colour(scenery.summits)),
            _band(x, hills, horizon - hills, _colour(scenery.hills)),
        ]
    )


def _scatter(seed: int, count: int) -> Floats:
    """From 0 to 1. The pages scatter by the same sum."""
    return np.asarray(np.abs(np.sin((np.arange(1, count + 1) + 1000 * seed) * 127.1) * 43758.5) % 1)


def _meadow(projection: Projection, horizon: float, scenery: Scenery) -> Quads:
    width, height = projection.width, projection.height

    def scattered(seed: int, count: int) -> tuple[Floats, Floats]:
        down = horizon + 8 + _scatter(seed + 1, count) * (height - horizon - 8)
        return _blocky(_scatter(seed, count) * width), _blocky(down)

    x = np.arange(0.0, width, _BLOCK)
    top, bottom = _road(projection, x)
    flecks = np.where(_scatter(1, 900)[:, None] < 0.5, (0.1, 0.15, 0.1, 0.13), (0.9, 1, 0.5, 0.08))
    parts = [
        boxes(0, horizon, width, height - horizon, _colour(scenery.ground)),
        stamps(_prop(scenery, "tuft"), *scattered(2, 170), 2, colour=(0.95, 0.9, 0.9, 0.8)),
        stamps(_prop(scenery, "flower"), *scattered(4, 36), 2, colour=(1, 1, 1, 0.75)),
        _band(x, top - _BLOCK, _BLOCK, faded(colours.INK, 0.2)),
        _band(x, top, bottom - top, _colour(scenery.road)),
        boxes(*scattered(6, 900), _BLOCK * np.floor(1 + 4 * _scatter(8, 900)), _BLOCK, flecks),
    ]
    return joined(parts)


def _forest(projection: Projection, horizon: float, scenery: Scenery) -> Quads:
    parts = []
    for seed, foot, gap, shade in ((10, 2, 22, (0.5, 0.62, 0.7, 1)), (13, 14, 46, (0.8, 0.86, 0.86, 1))):
        x = np.arange(0.0, projection.width + gap, gap)
        kind, across, down = (_scatter(seed + part, len(x)) for part in range(3))
        trees = np.where(kind[:, None] < 0.7, _prop(scenery, "tree"), _prop(scenery, "other_tree"))
        parts.append(
            stamps(trees, x + 28 * across - 14, horizon + foot + 8 * down, 2 + foot // 14, colour=shade)
        )
    rocks = _scatter(16, 9) * projection.width
    return joined([*parts, stamps(_prop(scenery, "rock"), rocks, projection.field_top - 2, 2)])


def _grid(projection: Projection, shade: float, lines: float) -> Quads:
    columns, rows = len(field.COLUMNS), field.ROWS
    column, row = np.nonzero(np.add.outer(np.arange(columns), np.arange(rows)) % 2)
    chalk, thin_x, thin_y = faded(colours.BONE, lines), 1 / projection.across, 1 / projection.down
    parts = [
        boxes(column * _CELL_WIDTH, row * _CELL_HEIGHT, _CELL_WIDTH, _CELL_HEIGHT, faded(colours.INK, shade)),
        boxes(np.arange(columns + 1) * _CELL_WIDTH, 0, thin_x, field.HEIGHT, chalk),
        boxes(0, np.arange(rows + 1) * _CELL_HEIGHT, field.WIDTH, thin_y, chalk),
    ]
    return projection.laid_flat(joined(parts))


def _column_lines(projection: Projection) -> Quads:
    """Pale with a dark edge, to show on any footage."""
    x, thin = np.arange(1, len(field.COLUMNS)) * _CELL_WIDTH, 1 / projection.across
    edge = boxes(x - 3 * thin, 0, 6 * thin, field.HEIGHT, faded(colours.INK, 0.6))
    return projection.laid_flat(joined([edge, boxes(x - thin, 0, 2 * thin, field.HEIGHT, colours.BONE)]))


def _pennants(projection: Projection) -> Quads:
    x, y = projection.to_screen(list(field.ZONES.values())).T
    return stamps(cell("pennant"), x + 5, y + 8, 2)


@lru_cache(maxsize=4)
def _cell_middles(projection: Projection, rows: range) -> tuple[Rows, Rows, Floats]:
    row, column = (part.ravel() for part in np.meshgrid(rows, np.arange(len(field.COLUMNS))))
    middles = np.column_stack([(column + 0.5) * _CELL_WIDTH, (row + 0.5) * _CELL_HEIGHT])
    return row, column, projection.to_screen(middles).T


def cell_names(projection: Projection, labels: Labels, rows: range, alpha: float) -> Quads:
    """Each cell's letter and digit, in the middle of the cell."""
    row, column, (x, y) = _cell_middles(projection, rows)
    letters = np.array([labels.line(letter) for letter in field.COLUMNS])[column]
    digits = np.array([labels.line(str(number + 1)) for number in range(field.ROWS)])[row]
    colour = faded(colours.BONE, alpha)
    return joined(
        [
            stamps(letters, x + 1 - letters[:, 2], y - 1, colour=colour),
            stamps(digits, x, y - 1, colour=colour),
        ]
    )


def ruler(projection: Projection, labels: Labels) -> Quads:
    """The lane is too shallow to name each cell. Columns and zones go along its edge, and rows at its end."""
    names = {(column + 0.5) * _CELL_WIDTH: [letter] for column, letter in enumerate(field.COLUMNS)}
    for zone, (x, _) in field.ZONES.items():
        column = next((middle for middle in names if abs(middle - x) < _CELL_WIDTH / 3), x)
        names[column] = [*names.get(column, ()), zone]
    parts, middle = [], projection.height - 8
    for x, words in names.items():
        width = sum(labels.width(word, SMALL_TEXT) + 3 for word in words) + 3
        left = projection.to_screen((x, field.HEIGHT))[0] - width / 2
        parts.append(boxes(left, middle - 7, width, 15, colours.PANEL))
        for word in words:
            colour = colours.GOLD if word in field.ZONES else colours.WHITE
            parts.append(labels.write(word, left + 3, middle, scale=SMALL_TEXT, colour=colour))
            left += labels.width(word, SMALL_TEXT) + 3
    for row in range(field.ROWS):
        x, y = projection.to_screen((projection.span[1], (row + 0.25) * _CELL_HEIGHT))
        parts.append(labels.write(str(row + 1), x, y - 3, scale=SMALL_TEXT, align=0.5))
    return joined(parts)


def front_line(projection: Projection, x: float) -> Quads:
    """A band along the bottom, blue behind the front line and red beyond it, and a flag where they meet."""
    at, floor = projection.to_screen((x, field.HEIGHT / 2)).item(0), projection.floor
    ours, theirs = colours.BLUE, colours.RED
    left, right = (theirs, ours) if projection.mirrored else (ours, theirs)
    top = projection.to_screen((x, 0)).item(1) - 34
    bands = [
        one_box(0, floor - 7, projection.width, 7, colours.INK),
        one_box(0, floor - 5, at, 5, left),
        one_box(at, floor - 5, projection.width - at, 5, right),
        one_box(at - 3, top, 6, floor - top, colours.INK),
        one_box(at - 1, top, 2, floor - top, colours.WHITE),
        one_box(at - 18, top - 2, 36, 14, colours.INK),
        one_box(at - 16, top, 16, 10, left),
        one_box(at, top, 16, 10, right),
    ]
    return listed(bands)


def footer(projection: Projection, labels: Labels) -> Quads:
    """The bar along the bottom, with each zone's name below its pennant."""
    top, scale = projection.floor, 1 if projection.width > 1050 else SMALL_TEXT
    parts = [
        boxes(0, top, projection.width, FOOTER_HEIGHT + 1, colours.INK),
        boxes(0, top - 2, projection.width, 2, colours.from_palette("n")),
    ]
    for zone, (x, _) in zip(
        field.ZONES, projection.to_screen(list(field.ZONES.values())).tolist(), strict=True
    ):
        parts.append(stamp(cell("pennant"), x - labels.width(zone, scale) / 2 - 4, top + 18, 2))
        parts.append(labels.write(zone, x + 6, top + 10, scale=scale, colour=colours.GOLD, align=0.5))
    return joined(parts)

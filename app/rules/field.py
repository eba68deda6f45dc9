"""The field's geometry, in world units from the top left. The keep is on the left."""

WIDTH = 96.0
HEIGHT = 32.0
COLUMNS = "abcdefghijkl"
ROWS = 4
CELLS = tuple(f"{column}{row + 1}" for column in COLUMNS for row in range(ROWS))
# Buildings stand on, and paths run over, square tiles of this size.
TILE = 2.0
TILES_ACROSS = int(WIDTH / TILE)
TILES_DOWN = int(HEIGHT / TILE)

Point = tuple[float, float]

ZONES: dict[str, Point] = {
    "keep": (12.0, 16.0),
    "back": (19.0, 16.0),
    "gate": (30.0, 16.0),
    "front": (56.0, 16.0),
}


def cell_centre(cell: str) -> Point:
    column, row = COLUMNS.index(cell[0]), int(cell[1:]) - 1
    return (column + 0.5) * WIDTH / len(COLUMNS), (row + 0.5) * HEIGHT / ROWS


def cell_at(point: Point) -> str:
    column = min(int(point[0] / WIDTH * len(COLUMNS)), len(COLUMNS) - 1)
    return f"{COLUMNS[column]}{min(int(point[1] / HEIGHT * ROWS), ROWS - 1) + 1}"


def place_point(place: str) -> Point:
    """The middle of a zone or a cell."""
    return ZONES[place] if place in ZONES else cell_centre(place)


def percent_point(x: float, y: float) -> Point:
    return x / 100 * WIDTH, y / 100 * HEIGHT

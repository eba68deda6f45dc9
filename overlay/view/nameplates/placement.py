"""Finds each tag a spot by its unit: off other text, off the fighters, and steady from frame to frame."""

import math
from typing import Any, NamedTuple

from overlay.compiled import records
from overlay.compiled.kernel import inner, kernel
from overlay.compiled.records import Record, several
from overlay.hud.style import SHELF_MOST_COST
from overlay.view.drawing.figure import Figure
from overlay.view.drawing.occupancy import Space, hidden_share, is_free
from overlay.view.drawing.quads import Floats, Rows
from overlay.view.drawing.writing import FloatRows, digits_in
from overlay.view.nameplates.choice import Chosen
from overlay.view.nameplates.rota import IN_ITS_TURN, LONG_OVERDUE, OVERDUE, WAITING
from overlay.view.nameplates.shelves import NO_SHELF, best_shelf, cost, shelf_top, slide

NAME, SPOTLIT, NUMBER = range(3)
NOWHERE = 9  # as a spot's side
SMALL_TEXT = 0.75
LINE_HEIGHT, BUBBLE_HEIGHT = 20, 16
# A tag looks for a better spot only this often, and one that has none a little more often.
TURN_MS, _REVIEW_TURNS, RETRY_TURNS = 50, 30, 6
_LEVEL_HEIGHT = 11
_COST_OF_MOVING, _COST_OF_HOPPING = 0.25, 0.22
_STILL_ASIDE = 0.9  # after one layout, of a name that is free to slide back over its hero
_FAR_AWAY = -1e6
# The share of the way to a new spot that a tag covers in a turn. It jumps a long way, or it would cross
# other tags.
_GLIDE = 0.35


class Tag(Record):
    """One that was wanted in a layout, whether or not it found a spot."""

    kind: int = 0
    unit: int = 0
    row: int = 0  # when it was laid out
    scale: float = 0.0
    width: float = 0.0
    height: float = 0.0
    # Its spot: steps above the unit (below it if negative), and to the left (-1), middle or right (1).
    level: int = 0
    side: int = 0
    # Where the middle of its bottom edge is drawn meanwhile, measured from its unit's head.
    across: float = 0.0
    down: float = 0.0
    shelved: bool = False  # then `level` is its shelf, and `down` is measured from the top of the picture


class _Reach(Record):
    """How far a kind of tag may stray, and what share of it may lie on fighters."""

    length: int = 0
    spots: FloatRows = several(0.0, 60, 3)  # cost, level and side, cheapest first
    most_hidden: float = 0.0
    eager: bool = False  # it looks for a spot as soon as it is wanted
    shyness: float = 0.0  # the cost of lying wholly on fighters


class _Limits(NamedTuple):
    levels: range
    sides: tuple[int, ...]
    most_hidden: float
    eager: bool
    shyness: float = 2


_SIDES = (-1, 0, 1)
_LIMITS = {
    "anywhere": _Limits(range(-7, 13), _SIDES, most_hidden=1, eager=True),
    "nearest": _Limits(range(-7, 13), _SIDES, most_hidden=1, eager=True, shyness=0),
    "in its turn": _Limits(range(-7, 13), _SIDES, most_hidden=1, eager=True, shyness=8),
    "if clear": _Limits(range(-5, 9), _SIDES, most_hidden=0.08, eager=False),
    "as soon as clear": _Limits(range(-5, 9), _SIDES, most_hidden=0.08, eager=True),
    # Few spots in a throng are clear, so it is not worth trying them all.
    "in a throng": _Limits(range(-6, 13, 2), _SIDES, most_hidden=1, eager=True, shyness=0.3),
    "if clear of a throng": _Limits(range(-4, 9, 2), (0,), most_hidden=0.08, eager=False),
    "overhead": _Limits(range(-1, 1), (0,), most_hidden=0.35, eager=True),
    "over a boss": _Limits(range(-1, 1), (0,), most_hidden=1, eager=True, shyness=0),
}


def _reaches() -> Any:
    reaches = _Reach.rows(len(_LIMITS))
    for reach, limits in zip(reaches, _LIMITS.values(), strict=True):
        spots = sorted(
            (0.03 * (level if level >= 0 else 2 - 1.5 * level) + 0.05 * abs(side), level, side)
            for level in limits.levels
            for side in limits.sides
        )
        reach.length, reach.spots[: len(spots)] = len(spots), spots
        reach.most_hidden, reach.eager, reach.shyness = limits.most_hidden, limits.eager, limits.shyness
    return reaches


REACHES = _reaches()
REACH = {name: index for index, name in enumerate(_LIMITS)}
_NEAREST, _OVERHEAD, _OVER_A_BOSS = REACH["nearest"], REACH["overhead"], REACH["over a boss"]
_IN_ITS_TURN, _AS_SOON_AS_CLEAR = REACH["in its turn"], REACH["as soon as clear"]


class Rules(NamedTuple):
    """For one layout."""

    turn: int
    turns_passed: int
    leading: int  # this many names outrank the monsters' numbers, and those outrank the other names
    leading_reach: int
    has_rota: bool
    has_shelves: bool
    other_reach: int
    most_numbers: int
    bold_numbers: int  # this many may lie on fighters, as a boss's may
    name_scale: float
    number_scale: float


@kernel
def lay_out(
    figures: records.Rows[Figure],
    chosen: Chosen,
    widths: FloatRows,
    rules: Rules,
    reaches: records.Rows[_Reach],
    before: records.Rows[Tag],
    space: Space,
    boxes_taken: int,
    tags: records.Rows[Tag],
    named: Rows,
) -> tuple[int, int, int]:
    """Fills `tags`, the rest of the space's boxes, and `named` with the units whose names found a spot.

    `widths` has each chosen hero's name and bubble, at a scale of 1. Returns how many there are of the three.
    """
    for row in chosen.stars:
        star = figures[row]
        height = star.y - star.lift - star.head
        _take(space.boxes, boxes_taken, star.x - star.half_width, star.head, 2 * star.half_width, height)
        boxes_taken += 1
    count = numbers = 0
    first_box = boxes_taken
    # The leading names, the numbers, the other names that are on show or due to be, and the rest.
    for group in range(4):
        rows = chosen.monsters if group == 1 else chosen.heroes
        for at in range(len(rows)):
            unit = figures[rows[at]]
            if group == 1:
                if numbers == rules.most_numbers:
                    break
                reach = _OVER_A_BOSS if unit.boss or numbers < rules.bold_numbers else _OVERHEAD
                _size_number(tags[count], unit, rules.number_scale)
            else:
                was = _find(before, NAME, unit.id)
                claim = chosen.claims[rows[at]] if rules.has_rota else WAITING
                has_a_claim = claim >= OVERDUE or (was >= 0 and before[was].side != NOWHERE)
                if (0 if at < rules.leading else 2 if has_a_claim else 3) != group or not widths[at, 0]:
                    continue
                reach = _reach_of(unit, claim, group == 0, rules)
                _size_name(tags[count], unit, rules.name_scale, widths[at, 0], widths[at, 1])
            room, tag = _with_boxes(space, boxes_taken), tags[count]
            tag.row, tag.shelved = rows[at], rules.has_shelves and group != 1
            if tag.shelved:
                left, top = _keep_shelf(room, tag, unit, chosen.claims[tag.row], before)
            else:
                left, top = _place(room, tag, unit, reaches[reach], before, rules)
            # Each has a box, so that it can find its own again. That of one with no spot is out of sight.
            _take(
                space.boxes,
                boxes_taken,
                left,
                _FAR_AWAY if tag.side == NOWHERE else top,
                tag.width,
                tag.height,
            )
            count, boxes_taken = count + 1, boxes_taken + 1
            numbers += int(group == 1 and tag.side != NOWHERE)
    names = 0
    for at in range(count):
        tag = tags[at]
        if tag.shelved:
            _improve_shelf(_with_boxes(space, boxes_taken), tag, figures[tag.row], first_box + at, rules)
        if tag.kind != NUMBER and tag.side != NOWHERE:
            if tag.shelved:
                _glide(tag, before, rules)
            named[names] = tag.unit
            names += 1
    return count, boxes_taken, names


@inner
def _reach_of(hero: Figure, claim: int, is_leading: bool, rules: Rules) -> int:
    if hero.spotlit:
        return _NEAREST
    if is_leading:
        return rules.leading_reach
    if claim >= IN_ITS_TURN:
        return _IN_ITS_TURN
    return _AS_SOON_AS_CLEAR if claim == OVERDUE else rules.other_reach


@inner
def _with_boxes(space: Space, count: int) -> Space:
    return Space(space.width, space.top, space.bottom, space.boxes[: 4 * count], space.bodies)


@inner
def _keep_shelf(
    space: Space, tag: Tag, hero: Figure, claim: int, before: records.Rows[Tag]
) -> tuple[float, float]:
    """It stays on its shelf if it can. Only a pressing claim looks further, and so turns others out."""
    was, shelf, left = _find(before, tag.kind, tag.unit), NO_SHELF, math.inf
    if was >= 0 and before[was].side != NOWHERE:
        wanted = hero.x + before[was].across * _STILL_ASIDE - tag.width / 2
        shelf, left = before[was].level, slide(space, hero, before[was].level, wanted, tag.width, tag.height)
    most = math.inf if claim >= LONG_OVERDUE else SHELF_MOST_COST
    bearable = math.inf if claim >= IN_ITS_TURN else 2 * SHELF_MOST_COST
    if left == math.inf or cost(space, hero, shelf, left, tag.width, tag.height) > bearable:
        shelf, left = NO_SHELF, 0.0
        if claim >= OVERDUE:
            shelf, left = best_shelf(space, hero, tag.width, tag.height, most)
    return _shelve(space, tag, hero, shelf, left)


@inner
def _improve_shelf(space: Space, tag: Tag, hero: Figure, box: int, rules: Rules) -> None:
    """Among the room that all the others have left."""
    below = SHELF_MOST_COST
    if tag.side != NOWHERE:
        if (7 * hero.id + rules.turn) % _REVIEW_TURNS >= rules.turns_passed:
            return
        below = cost(space, hero, tag.level, space.boxes[4 * box], tag.width, tag.height) - _COST_OF_HOPPING
    top, space.boxes[4 * box + 1] = space.boxes[4 * box + 1], _FAR_AWAY
    shelf, left = best_shelf(space, hero, tag.width, tag.height, below)
    if shelf != NO_SHELF:
        space.boxes[4 * box], top = _shelve(space, tag, hero, shelf, left)
    space.boxes[4 * box + 1] = top


@inner
def _glide(tag: Tag, before: records.Rows[Tag], rules: Rules) -> None:
    """From one shelf to another, so that the eye can follow."""
    was = _find(before, tag.kind, tag.unit)
    if was >= 0 and before[was].side != NOWHERE and abs(before[was].down - tag.down) > 2:
        tag.down += (before[was].down - tag.down) * (1 - _GLIDE) ** (2 * rules.turns_passed)


@inner
def _shelve(space: Space, tag: Tag, hero: Figure, shelf: int, left: float) -> tuple[float, float]:
    top = shelf_top(space, shelf, tag.height)
    tag.level, tag.side = shelf, NOWHERE if shelf == NO_SHELF else 0
    tag.across, tag.down = left + tag.width / 2 - hero.x, top + tag.height
    return left, top


@inner
def _take(boxes: Floats, at: int, left: float, top: float, width: float, height: float) -> None:
    boxes[4 * at], boxes[4 * at + 1], boxes[4 * at + 2], boxes[4 * at + 3] = left, top, width, height


@inner
def _find(tags: records.Rows[Tag], kind: int, unit: int) -> int:
    for at in range(len(tags)):
        if tags[at].unit == unit and tags[at].kind == kind:
            return at
    return -1


@inner
def _size_name(tag: Tag, hero: Figure, scale: float, name_width: float, bubble_width: float) -> None:
    """A bubble rides on the name, so that it is plain whose it is."""
    tag.kind, tag.unit, tag.scale = SPOTLIT if hero.spotlit else NAME, hero.id, scale + 0.5 * hero.spotlit
    tag.width = max(name_width * tag.scale + 2, bubble_width * SMALL_TEXT + 6)
    tag.height = LINE_HEIGHT * tag.scale + (BUBBLE_HEIGHT if bubble_width else 0)


@inner
def _size_number(tag: Tag, monster: Figure, scale: float) -> None:
    tag.kind, tag.unit, tag.scale = NUMBER, monster.id, scale
    tag.width, tag.height = (digits_in(monster.number) * 10 + 10) * scale, LINE_HEIGHT * scale


@inner
def _place(
    space: Space, tag: Tag, unit: Figure, reach: _Reach, before: records.Rows[Tag], rules: Rules
) -> tuple[float, float]:
    """Sets its spot, which may be NOWHERE, and returns that spot's corner."""
    was = _find(before, tag.kind, tag.unit)
    had_one = was >= 0 and before[was].side != NOWHERE
    tag.level, tag.side = (before[was].level, before[was].side) if had_one else (0, NOWHERE)
    its_turn = 7 * unit.id + rules.turn
    is_due = its_turn % (RETRY_TURNS if reach.eager and not had_one else _REVIEW_TURNS) < rules.turns_passed
    if not (had_one or is_due or (reach.eager and was < 0)):
        return 0.0, 0.0
    # A tag puts up with more where it is than where it might go, or it would hop as fighters sway.
    is_wary = reach.shyness > 0 and its_turn % RETRY_TURNS < rules.turns_passed
    _find_spot(space, tag, unit, reach, -1.0 if is_due else 0.3 if is_wary else max(0.3, reach.most_hidden))

    left, top = _corner(space, tag, unit, tag.level, tag.side)
    tag.across, tag.down = left + tag.width / 2 - unit.x, top + tag.height - unit.head
    if had_one:
        across, down = before[was].across - tag.across, before[was].down - tag.down
        left_to_go = (1 - _GLIDE) ** rules.turns_passed if math.hypot(across, down) < 20 else 0.0
        tag.across, tag.down = tag.across + across * left_to_go, tag.down + down * left_to_go
    return left, top


@inner
def _find_spot(space: Space, tag: Tag, unit: Figure, reach: _Reach, bearable: float) -> None:
    """The spot that it holds will do if no more than `bearable` of it is hidden."""
    lowest = math.inf
    left, top = _corner(space, tag, unit, tag.level, tag.side)
    if tag.side != NOWHERE and is_free(space, left, top, tag.width, tag.height):
        hidden = hidden_share(space, left, top, tag.width, tag.height)
        if hidden <= bearable:
            return
        if hidden <= reach.most_hidden + 0.15:
            lowest = reach.shyness * hidden - _COST_OF_MOVING
    if lowest == math.inf:
        tag.side = NOWHERE
    for at in range(reach.length):
        cost, level, side = reach.spots[at, 0], int(reach.spots[at, 1]), int(reach.spots[at, 2])
        if cost >= lowest:
            break
        left, top = _corner(space, tag, unit, level, side)
        if is_free(space, left - 2, top - 2, tag.width + 4, tag.height + 4):
            hidden = hidden_share(space, left, top, tag.width, tag.height)
            if hidden <= reach.most_hidden and cost + reach.shyness * hidden < lowest:
                tag.level, tag.side, lowest = level, side, cost + reach.shyness * hidden


@inner
def _corner(space: Space, tag: Tag, unit: Figure, level: int, side: int) -> tuple[float, float]:
    left = min(max(unit.x - tag.width / 2 + side * (tag.width / 2 - 5), 0), space.width - tag.width)
    above, below = max(unit.head - 5 - tag.height, space.top), unit.y - unit.lift + 3 - _LEVEL_HEIGHT
    return left, (above if level >= 0 else below) - level * _LEVEL_HEIGHT

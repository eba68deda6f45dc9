"""What a channel keeps between streams, and the rules of its projects."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct, field

from app.rules.chronicle.record import Chronicle
from app.rules.content import Bonus, Content
from app.rules.limits import HIGHEST_COST, grown
from app.rules.plots import Footprint, Tile, placement_problem
from app.rules.sieges.record import SiegeRecord


class Lot(Struct):
    building: str
    tile: Tile


class Undertaking(Struct):
    """The project under way. It is paid for. A building's is raised on the lot named `place`."""

    project: str
    needed: int
    done: int = 0
    place: str = ""


class Town(Struct):
    wave: int = 1  # the next to be fought
    best_wave: int = 0  # the highest won
    periods: int = 0  # how many have been sealed
    stock: dict[str, int] = field(default_factory=dict)
    built: dict[str, Lot] = field(default_factory=dict)  # beyond the content's own town, by place
    finished: dict[str, int] = field(default_factory=dict)  # how often, by project
    health: dict[str, float] = field(default_factory=dict)  # the share left, by place; absent means whole
    undertaking: Undertaking | None = None
    votes: dict[str, str] = field(default_factory=dict)  # the project, by user id
    decree: str = ""  # the streamer's choice of the next project
    decree_tile: Tile | None = None
    recruits: int = 0
    sieges: SiegeRecord = field(default_factory=SiegeRecord)
    # Redemptions whose effect has happened, until Twitch knows. Here, so that both are stored together.
    redeemed: list[str] = field(default_factory=list)
    chronicle: Chronicle = field(default_factory=Chronicle)


def snapshot(town: Town) -> Town:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(town), type=Town)


def footprint(content: Content, lot: Lot) -> Footprint:
    spec = content.buildings[lot.building]
    return Footprint(*lot.tile, *spec.tiles, spec.gate)


def lots(content: Content, town: Town) -> dict[str, Lot]:
    """Every building by its place. One that today's content cannot hold stays stored, and off the field."""
    found = {place: Lot(plot.building, plot.tile) for place, plot in content.town.items()}
    taken = {tile for lot in found.values() for tile in footprint(content, lot).tiles()}
    for place, lot in town.built.items():
        if lot.building in content.buildings and not taken & (tiles := footprint(content, lot).tiles()):
            found[place] = lot
            taken |= tiles
    return found


def problem_with(content: Content, town: Town, lot: Lot) -> str:
    standing = [footprint(content, other) for other in lots(content, town).values()]
    return placement_problem(standing, footprint(content, lot))


def default_tile(content: Content, town: Town, project: str) -> Tile | None:
    spec = content.projects[project]
    return next(
        (tile for tile in spec.tiles if not problem_with(content, town, Lot(spec.building, tile))), None
    )


def times_begun(town: Town, project: str) -> int:
    return town.finished.get(project, 0) + bool(town.undertaking and town.undertaking.project == project)


def cost_of(content: Content, town: Town, project: str) -> dict[str, int]:
    spec = content.projects[project]
    growth = grown(spec.growth, times_begun(town, project), HIGHEST_COST)
    return {material: round(min(count * growth, HIGHEST_COST)) for material, count in spec.cost.items()}


def can_pay(stock: Mapping[str, int], cost: Mapping[str, int]) -> bool:
    return all(stock.get(material, 0) >= count for material, count in cost.items())


def town_bonus(content: Content, town: Town) -> Bonus:
    """What the finished upgrades add up to."""
    earned = [
        (content.projects[name].bonus, times)
        for name, times in town.finished.items()
        if name in content.projects
    ]
    return Bonus.model_construct(
        None,
        **{key: sum(getattr(bonus, key) * times for bonus, times in earned) for key in Bonus.model_fields},
    )

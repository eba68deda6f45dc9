"""Copy the world into a frame for a view."""

from itertools import compress
from operator import is_not

import numpy as np

from app.picture import Standing
from app.protocol import Ballot, Player
from app.rules.catalog import KEEP, Kind
from app.rules.content import Building
from app.rules.field import TILE
from app.rules.plots import Footprint
from app.rules.sieges.news import MARKED_GROUND
from app.rules.viewer import marked
from overlay.frame import Danger, Frame, Look, Nameplate, Offer, Status, TownStatus
from overlay.sim import crises
from overlay.sim.arrays import Floats, Ints
from overlay.sim.kernels import snapshot as copy
from overlay.sim.world import World


def _nameplate(p: Player) -> Nameplate:
    name = marked(p.name, p.user_id)
    # The login stands in for a name that the font lacks, and only Twitch gives one.
    login = p.login or (marked(f"Hero {p.user_id[-4:]}", p.user_id) if name != p.name else "")
    return Nameplate(
        p.user_id, name, login, p.colour, p.level, p.weapon_tier, p.armour_tier, p.title, p.style
    )


class Snapshotter:
    def __init__(self, world: World) -> None:
        self._world = world
        self.standings: tuple[Standing, ...] = ()
        self._looks = [self._look(kind) for kind in world.kinds.kinds]
        self._town: tuple[object, TownStatus] = None, TownStatus()
        self._players: dict[int, Player] = {}
        self._plates: dict[int, Nameplate] = {}

    def frame(self) -> Frame:
        world, (integers, shares, points) = self._world, self._columns()
        monsters, buildings, keep_health = copy.count_heads(world.units.rows, world.catalog.kinds[KEEP].index)
        return Frame(
            time_ms=world.now_ms,
            status=self._status(monsters, keep_health),
            looks=self._looks,
            ids=integers[copy.ID],
            look=integers[copy.KIND],
            position=points[copy.POSITION],
            previous=points[copy.PREVIOUS],
            extent=points[copy.EXTENT],
            facing=integers[copy.FACING],
            health=shares[copy.HEALTH],
            pose=integers[copy.POSE],
            pose_since_ms=integers[copy.SINCE_MS],
            marks=integers[copy.MARKS],
            number=integers[copy.NUMBER],
            commanded_ms=integers[copy.COMMANDED_MS],
            plates=self._nameplates(),
            dangers=self._dangers(),
            max_hp=integers[copy.MAX_HP],
            carrying=integers[copy.CARRYING],
            built=shares[copy.BUILT],
            rallies=dict(world.rallies),
            town=self._town_status(buildings),
            siege=world.town.siege,
            pick_radius=world.catalog.content.combat.pick_radius,
            chronicle=world.town.chronicle,
        )

    def _dangers(self) -> list[Danger]:
        marked = (it for it in crises.of(self._world) if it.answer.startswith("goto") and not it.outcome)
        return [
            *(telegraph.danger for telegraph in self._world.telegraphs),
            *(Danger(it.name, *MARKED_GROUND, it.began_ms, it.due_ms, crisis=True) for it in marked),
        ]

    def target_numbers(self) -> Ints:
        """For each row of a frame, the number of the monster that the unit is after, else zero."""
        return self._columns()[0][copy.TARGET]

    def _columns(self) -> tuple[Ints, Floats, Floats]:
        world, count = self._world, len(self._world.units.slot_of)
        columns = (
            np.empty((copy.INTEGERS, count), np.int64),
            np.empty((copy.SHARES, count)),
            np.empty((copy.POINTS, count, 2)),
        )
        copy.copy_units(world.units.rows, world.now_ms, min(float(world.town.progress), 0.99), *columns)
        return columns

    def _nameplates(self) -> dict[int, Nameplate]:
        """The same dictionary until one changes, and then the same plates but for that one."""
        world, before, plates = self._world, self._players, self._plates
        players = world.players | world.banners if world.banners else world.players
        if players == before:
            return plates
        self._players = dict(players)
        renewed = compress(players.items(), map(is_not, players.values(), map(before.get, players)))
        changed = {unit: new for unit, player in renewed if (new := _nameplate(player)) != plates.get(unit)}
        if changed or len(plates) != len(players):
            self._plates = plates = plates | changed
            for unit in plates.keys() - players.keys() if len(plates) > len(players) else ():
                del plates[unit]
        return plates

    def _status(self, monsters: int, keep_health: float) -> Status:
        world, phase = self._world, self._world.phase
        coming = [world.catalog.kinds[kind] for kind in phase.coming]
        sprites = [self._looks[kind.index].sprite for kind in coming]
        boss = next((kind.spec.name for kind in coming if kind.role == "boss"), "")
        heroes = len(world.players)
        return Status(
            phase.name,
            phase.wave,
            phase.starts_ms,
            monsters + phase.undeployed,
            keep_health,
            heroes,
            sprites,
            boss,
            phase.enraged,
            world.staging.paused,
            world.staging.hidden,
            world.staging.layout,
            world.staging.picture,
            self.standings,
            world.placed_ms,
            world.staging.closing,
        )

    def _town_status(self, building_count: int) -> TownStatus:
        world, units, news = self._world, self._world.units, self._world.town
        if self._town[0] != (seen := (news, building_count)):
            content, buildings = world.catalog.content, units.building.nonzero()[0]
            corners = np.hstack(
                [units.position[buildings] - units.extent[buildings], 2 * units.extent[buildings]]
            )
            tiles, gates = (
                np.rint(corners / TILE).astype(int).tolist(),
                world.kinds.gate[units.kind[buildings]].tolist(),
            )
            region = content.regions.get(news.siege.region) if news.siege else None
            status = TownStatus(
                stock=news.stock,
                offers=[self._offer(ballot) for ballot in news.ballot],
                next_up=news.next_up,
                overruled=news.overruled,
                project=content.projects[news.project].name if news.project else "",
                progress=news.progress,
                site=news.site,
                footprints=[
                    Footprint._make([*place, gate]) for place, gate in zip(tiles, gates, strict=True)
                ],
                materials=list(content.materials),
                classes=list(content.classes),
                scenery=region.scenery.model_dump(exclude_defaults=True) if region else {},
            )
            self._town = seen, status
        return self._town[1]

    def _offer(self, ballot: Ballot) -> Offer:
        content = self._world.catalog.content
        project = content.projects[ballot.project]
        building = content.buildings.get(project.building)
        sprite, tiles = (building.sprite or project.building, building.tiles) if building else ("", None)
        return Offer(
            ballot.project, project.name, ballot.cost, ballot.votes, sprite, tiles, about=ballot.about
        )

    def _look(self, kind: Kind) -> Look:
        spec, kinds = kind.spec, self._world.kinds
        yields = spec.yields if isinstance(spec, Building) else ""
        traits = {
            "flies": spec.flying,
            "attacks only buildings": kinds.buildings_only[kind.index],
            f"gives {yields}": yields,
            "takes in loads": kinds.drop_off[kind.index],
            f"range {kinds.reach[kind.index].max() * kinds.siege_range[kind.index]:.0f}": spec.weapons,
        }
        words = [trait for trait, holds in traits.items() if holds]
        words += [self._world.catalog.skills[skill].spec.name for skill in spec.skills]
        rallies = bool(kinds.rallies[kind.index])
        return Look(
            spec.name,
            spec.sprite or kind.id,
            kind.role,
            spec.flying,
            spec.tint,
            yields,
            rallies,
            ", ".join(words),
        )

"""Copy the world into a frame for a view."""

from itertools import compress
from operator import is_not

import msgspec
import numpy as np

from app.protocol import Ballot, Player
from app.rules.catalog import KEEP, Kind
from app.rules.content import Building
from app.rules.effects import EFFECTS, Condition
from app.rules.field import TILE
from app.rules.plots import Footprint
from overlay.frame import Frame, Look, Mark, Nameplate, Offer, Pose, Status, TownStatus
from overlay.sim.arrays import NONE, Ints
from overlay.sim.units import AttackState, Task
from overlay.sim.world import World

_STRIKE_SHOWN_MS, _CAST_SHOWN_MS = 200, 350
_MARKS = {effect.condition: Mark[effect.mark.upper()] for effect in EFFECTS.values() if effect.mark}
_OTHER_MARKS = (Mark.SIEGE, Mark.RETREATING, Mark.OWN_ORDER, Mark.HOLDING, Mark.WORKER)
_MARK_BITS = np.array([*(_MARKS.get(condition, 0) for condition in Condition), *_OTHER_MARKS], np.uint16)


def _nameplate(p: Player) -> Nameplate:
    return Nameplate(p.user_id, p.name, p.login, p.colour, p.level, p.weapon_tier, p.armour_tier)


class Snapshotter:
    def __init__(self, world: World) -> None:
        self._world = world
        self._looks = [self._look(kind) for kind in world.kinds.kinds]
        self._town: tuple[object, TownStatus] = None, TownStatus()
        self._players: dict[int, Player] = {}
        self._plates: dict[int, Nameplate] = {}

    def frame(self) -> Frame:
        world, units = self._world, self._world.units
        slots = (units.id != 0).nonzero()[0]
        pose, since_ms = self._poses()
        max_hp = units.max_hp[slots]
        return Frame(
            time_ms=world.now_ms,
            status=self._status(),
            looks=self._looks,
            ids=units.id[slots],
            look=units.kind[slots],
            # For rows of pairs, `take` is several times as fast as indexing.
            position=units.position.take(slots, 0),
            previous=units.previous.take(slots, 0),
            extent=units.extent.take(slots, 0),
            facing=units.facing[slots],
            health=units.hp[slots] / max_hp,
            pose=pose[slots],
            pose_since_ms=since_ms[slots],
            marks=self._marks()[slots],
            number=units.number[slots],
            commanded_ms=units.commanded_ms[slots],
            plates=self._nameplates(),
            dangers=[telegraph.danger for telegraph in world.telegraphs],
            max_hp=max_hp,
            carrying=units.carrying[slots],
            built=np.where(units.unfinished[slots], min(world.town.progress, 0.99), 1.0),
            rallies=dict(world.rallies),
            town=self._town_status(),
        )

    def target_numbers(self) -> Ints:
        """For each row of a frame, the number of the monster that the unit is after, else zero."""
        units = self._world.units
        targets = units.target[units.id != 0]
        return np.where(targets == NONE, 0, units.number[targets])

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

    def _marks(self) -> Ints:
        units = self._world.units
        held = np.concatenate(
            [
                (units.condition_until_ms > self._world.now_ms).T,
                [units.siege, units.retreating, units.own_order],
                [units.task == Task.HOLD, units.task >= Task.GATHER],
            ]
        )
        return np.bitwise_or.reduce(held * _MARK_BITS[:, None]).astype(np.int64)

    def _poses(self) -> tuple[Ints, Ints]:
        units, now_ms = self._world.units, self._world.now_ms
        state = units.attack_state
        striking = (state == AttackState.COOLDOWN) & (units.release_ms > now_ms - _STRIKE_SHOWN_MS)
        pose, since_ms = units.walking * Pose.WALK.value, np.zeros(len(state), np.int64)
        # Each outranks those before it.
        for shown, holds, began_ms in (
            (Pose.WORK, units.at_site_ms != NONE, units.at_site_ms),
            (Pose.STRIKE, striking, units.release_ms),
            (Pose.WINDUP, state == AttackState.ATTACKING, units.swing_ms),
            (Pose.CAST, units.cast_ms > now_ms - _CAST_SHOWN_MS, units.cast_ms),
            (Pose.DEAD, ~units.alive, units.died_ms),
        ):
            slots = holds.nonzero()[0]
            pose[slots], since_ms[slots] = shown.value, began_ms[slots]
        return pose, since_ms

    def _status(self) -> Status:
        world, units, phase = self._world, self._world.units, self._world.phase
        keeps = ((units.kind == world.catalog.kinds[KEEP].index) & units.building).nonzero()[0]
        keep_health = sum(units.hp[keeps].tolist()) / max(1, sum(units.max_hp[keeps].tolist()))
        left = int(np.count_nonzero(units.alive & (units.squad != 0))) + phase.undeployed
        coming = [world.catalog.kinds[kind] for kind in phase.coming]
        sprites = [self._looks[kind.index].sprite for kind in coming]
        boss = next((kind.spec.name for kind in coming if kind.role == "boss"), "")
        heroes = len(world.players)
        return Status(
            phase.name,
            phase.wave,
            phase.starts_ms,
            left,
            keep_health,
            heroes,
            sprites,
            boss,
            phase.enraged,
            *msgspec.structs.astuple(world.staging),
        )

    def _town_status(self) -> TownStatus:
        world, units, news = self._world, self._world.units, self._world.town
        buildings = units.building.nonzero()[0]
        if self._town[0] != (seen := (news, len(buildings))):
            content = world.catalog.content
            corners = np.hstack(
                [units.position[buildings] - units.extent[buildings], 2 * units.extent[buildings]]
            )
            tiles, gates = (
                np.rint(corners / TILE).astype(int).tolist(),
                world.kinds.gate[units.kind[buildings]].tolist(),
            )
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
            )
            self._town = seen, status
        return self._town[1]

    def _offer(self, ballot: Ballot) -> Offer:
        content = self._world.catalog.content
        project = content.projects[ballot.project]
        building = content.buildings.get(project.building)
        sprite, tiles = (building.sprite or project.building, building.tiles) if building else ("", None)
        return Offer(ballot.project, project.name, ballot.cost, ballot.votes, sprite, tiles)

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

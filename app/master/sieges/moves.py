"""What bosses, elites and some monsters do beyond their weapons and skills, and when the elite comes."""

import math
from random import Random

from msgspec import Struct, field

from app.master.fight.referee import Referee
from app.master.fight.wave_spawner import WaveSpawner
from app.protocol import Told
from app.rules.fighter import Fighter
from app.rules.regions.content import Act, Move
from app.rules.sieges.content import Crowd
from app.rules.wave_log import Sweep
from app.rules.wave_plan import Deployment

_EVERY_MS = 250
_UNTIL_THE_END_MS = 3_600_000
# So that a monster that is left alone cannot fill the field.
_MOST_SUMMONS = 4


class Mover(Struct):
    """A monster that has moves. Each list has a place for each of them."""

    unit: int
    due_ms: list[int]
    made: list[int]
    guards: list[int] = field(default_factory=list)  # the units that it is guarded by


class MovesState(Struct):
    movers: list[Mover] = field(default_factory=list)
    looked_at: int = 0  # how many of the wave's monsters
    elite: Deployment | None = None  # until it comes


class Moves:
    def __init__(self, referee: Referee) -> None:
        self.state = MovesState()
        self._referee, self._content = referee, referee.catalog.content

    def expect(self, elite: Deployment | None) -> None:
        """At a wave's start."""
        self.state = MovesState(elite=elite)

    def attend(self, spawner: WaveSpawner) -> None:
        """Each tick of a siege's wave."""
        state, now_ms, fighters = self.state, self._referee.now_ms, self._referee.combat.fighters
        # The last monster's death may yet bring more.
        if now_ms % _EVERY_MS and not spawner.beaten:
            return
        if state.elite and (now_ms >= spawner.state.began_ms + state.elite.after_ms or spawner.beaten):
            spawner.summon(state.elite)
            state.elite = None
        for unit in spawner.state.numbers[state.looked_at :]:
            if unit in fighters and (moves := self._moves_of(fighters[unit])):
                state.movers.append(Mover(unit, [now_ms + it.every_ms for it in moves], [0] * len(moves)))
        state.movers = [it for it in state.movers if it.unit in fighters and self._press(it, spawner)]
        # What a move summons has no moves, or one that splits would never end.
        state.looked_at = len(spawner.state.numbers)

    def _moves_of(self, monster: Fighter) -> list[Move]:
        affixes = (self._content.affixes.get(trait.removeprefix("affix.")) for trait in monster.traits)
        return [
            *self._content.monsters[monster.kind].moves,
            *(it for affix in affixes if affix for it in affix.moves),
        ]

    def _press(self, mover: Mover, spawner: WaveSpawner) -> bool:
        """False once it has died."""
        combat, now_ms = self._referee.combat, self._referee.now_ms
        monster = combat.fighters[mover.unit]
        if mover.guards and not any(
            unit in combat.fighters and combat.fighters[unit].hp for unit in mover.guards
        ):
            mover.guards = []
            self._referee.record(Sweep("monsters", "guard", 0, only=monster.id))
        # A saved wave may go on with content that has more moves.
        for place, move in enumerate(self._moves_of(monster)[: len(mover.made)]):
            is_due = {
                "timer": monster.hp > 0 and now_ms >= mover.due_ms[place],
                "wounded": 0 < monster.hp <= move.below * monster.max_hp and not mover.made[place],
                "death": not monster.hp,
            }[move.on]
            if not is_due or (move.summons and mover.made[place] >= _MOST_SUMMONS):
                continue
            mover.due_ms[place] = now_ms + move.every_ms
            if not (move.unless_burning and combat.is_burning(monster.id)):
                self._make(mover, monster, move, spawner, is_first=not mover.made[place])
                mover.made[place] += 1
        return monster.hp > 0

    def _make(
        self, mover: Mover, monster: Fighter, move: Move, spawner: WaveSpawner, *, is_first: bool
    ) -> None:
        referee = self._referee
        if move.says and is_first:
            over = "heroes" if any(act.who == "heroes" for act in move.acts) else "monsters"
            over = "walls" if any(act.who in ("walls", "keep") for act in move.acts) else over
            display = (move.visual, "rise" if over == "monsters" else "rain", over) if move.visual else None
            referee.announce(Told(move.says, "bad", display=display))
        for act in move.acts:
            referee.record(self._sweep(monster, act))
        if move.summons:
            kind = monster.kind if move.summons == "self" else move.summons
            toughness = monster.max_hp * move.health / move.count / self._content.monsters[kind].hp
            order = Deployment(
                0, kind, move.count, toughness, monster.power * move.power, monster.siege_power
            )
            summoned = spawner.summon(order, beside=monster.id)
            if move.guarded:
                mover.guards += summoned.members
                referee.record(Sweep("monsters", "guard", move.guarded, (), monster.id, _UNTIL_THE_END_MS))

    def _sweep(self, monster: Fighter, act: Act) -> Sweep:
        if act.who == "self":
            return Sweep("monsters", act.do, act.share, (), monster.id, act.duration_ms)
        who: Crowd = act.who
        referee, spared = self._referee, []
        if who == "heroes" and act.among < 1:
            standing = sorted(it.id for it in referee.combat.fighters.values() if it.revives and it.hp)
            dice = Random(f"move {referee.seed} {referee.now_ms} {monster.id}")
            spared = sorted(
                dice.sample(standing, len(standing) - math.ceil(round(len(standing) * act.among, 6)))
            )
        return Sweep(who, act.do, act.share, tuple(spared), 0, act.duration_ms)

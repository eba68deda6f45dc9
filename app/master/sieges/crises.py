"""A wave's crises, from the warning to the outcome. They are judged by orders, never by positions."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, field, structs

from app.master.fight.referee import Referee
from app.master.fight.roster import Hero, Roster
from app.master.fight.wave_spawner import WaveSpawner
from app.master.sieges import rally
from app.master.sieges.notes import Note
from app.protocol import Cheer, Told
from app.rules.commands import FieldOrder
from app.rules.commands.orders import BOSS
from app.rules.commands.table import OverlayCommand
from app.rules.sieges.content import Consequence, Crisis
from app.rules.sieges.news import CrisisNews
from app.rules.wave_log import Call, Sweep
from app.rules.wave_plan import Deployment

# However late the meter fills, the rally gets this long.
_TIME_TO_FOLLOW_MS = {"attack": 14_000, "goto": 5000, "skill": 0}
_PULSE_MS = 5000
_SHOWN_AFTER_MS = 3000


class Incident(Struct):
    """One crisis in one wave."""

    kind: str
    begins_ms: int
    window_ms: int
    monster: Deployment | None = None
    summons: list[Deployment] = field(default_factory=list)
    id: int = 0  # once it has begun
    due_ms: int = 0
    unit: int = 0
    number: int = 0
    needed: int = 0
    callers: list[str] = field(default_factory=list)  # user ids, the first first
    left: list[str] = field(default_factory=list)  # callers who have given another order since
    rallies_ms: int | None = None
    pulses: int = 0
    outcome: Literal["", "answered", "missed"] = ""


class CrisesState(Struct):
    incidents: list[Incident] = field(default_factory=list)
    cost: float = 1  # times what a missed one does
    begun: int = 0


class Crises:
    def __init__(self, referee: Referee, roster: Roster, note: Note) -> None:
        self.state = CrisesState()
        self._referee, self._roster, self._note = referee, roster, note
        self._specs = referee.catalog.content.crises

    @property
    def open(self) -> list[Incident]:
        return [it for it in self.state.incidents if it.id and not it.outcome and it.kind in self._specs]

    def expect(
        self,
        kinds: Sequence[str],
        plan: Sequence[Deployment],
        unit: Deployment,
        after_ms: int,
        window_ms: int,
    ) -> None:
        """At a wave's start. `unit` has the toughness and power of one monster made for the whole party."""
        monsters, self.state.incidents = self._referee.catalog.content.monsters, []
        pack = [squad for squad in plan if not monsters[squad.kind].boss]
        toughest = max((monsters[squad.kind].hp * squad.toughness for squad in pack), default=0)
        for kind in kinds:
            spec, incident = self._specs[kind], Incident(kind, self._referee.now_ms + after_ms, window_ms)
            if spec.target:
                toughness = unit.toughness * spec.health
                if spec.answer == "attack most-hp":
                    toughness = max(toughness, 1.05 * toughest / monsters[spec.target].hp)
                power = unit.power * spec.power
                incident.monster = Deployment(0, spec.target, 1, toughness, power, unit.siege_power)
            incident.summons = [squad.part(spec.summons) for squad in pack if spec.summons]
            self.state.incidents.append(incident)

    def attend(self, spawner: WaveSpawner) -> bool:
        """Each tick of a wave. True if one began or ended."""
        now_ms, changed = self._referee.now_ms, False
        for incident in self.state.incidents:
            if incident.outcome or (spec := self._specs.get(incident.kind)) is None:
                continue
            if incident.id:
                self._press(incident, spec, spawner)
                changed |= bool(incident.outcome)
            elif now_ms >= incident.begins_ms:
                self._begin(incident, spec, spawner)
                changed = True
        return changed

    def call_off(self) -> None:
        """The wave is over."""
        for incident in self.open:
            self._note("crisis_end", {"id": incident.id, "answered": incident.rallies_ms is not None})
        self.state.incidents = []

    def hear(self, hero: Hero, order: OverlayCommand) -> str:
        """Returns what to show over the hero if it answers one, else nothing."""
        user_id, incidents = hero.profile.user_id, self.open
        answered = next(
            (it for it in incidents if rally.is_answer(order, self.answer_to(it), it.number)), None
        )
        for other in incidents:
            if other is answered or user_id not in other.callers:
                continue
            # With two at once, chat must choose or split up.
            if answered and other.rallies_ms is None:
                other.callers.remove(user_id)
            elif not answered and isinstance(order, FieldOrder) and user_id not in other.left:
                other.left.append(user_id)
        return self._count(answered, hero) if answered else ""

    def answer_to(self, incident: Incident) -> str:
        return self._specs[incident.kind].answer.replace("number", str(incident.number))

    def news(self) -> tuple[CrisisNews, ...]:
        now_ms = self._referee.now_ms
        return tuple(
            self._news_of(it, self._specs[it.kind])
            for it in self.state.incidents
            if it.id and it.kind in self._specs and (not it.outcome or now_ms < it.due_ms + _SHOWN_AFTER_MS)
        )

    def _news_of(self, incident: Incident, spec: Crisis) -> CrisisNews:
        holdouts = self._holdouts() if incident.rallies_ms is not None else []
        callers = [hero.fighter.id for hero in self._following_callers(incident)]
        return CrisisNews(
            incident.id,
            spec.name,
            spec.warning,
            self.answer_to(incident),
            incident.begins_ms,
            incident.due_ms,
            incident.needed,
            len(incident.callers),
            tuple(callers),
            tuple(hero.fighter.id for hero in holdouts),
            incident.rallies_ms,
            incident.unit,
            spec.post,
            spec.visual,
            incident.outcome,
        )

    def _begin(self, incident: Incident, spec: Crisis, spawner: WaveSpawner) -> None:
        self.state.begun += 1
        incident.id, incident.begins_ms = self.state.begun, self._referee.now_ms
        incident.due_ms = incident.begins_ms + incident.window_ms
        incident.needed = rally.callers_needed(len(self._roster.heroes))
        if incident.monster:
            ((incident.unit, incident.number),) = spawner.summon(incident.monster).members.items()
        fields = {"id": incident.id, "kind": incident.kind, "answer": self.answer_to(incident)}
        self._note("crisis", {**fields, "due": incident.due_ms})

    def _count(self, incident: Incident, hero: Hero) -> str:
        user_id, now_ms, spec = hero.profile.user_id, self._referee.now_ms, self._specs[incident.kind]
        if user_id in incident.left:
            incident.left.remove(user_id)
        if user_id not in incident.callers:
            incident.callers.append(user_id)
            self._referee.record(Call(hero.fighter.id))
        if incident.rallies_ms is None and len(incident.callers) >= incident.needed:
            incident.due_ms = max(incident.due_ms, now_ms + _TIME_TO_FOLLOW_MS[spec.verb])
            # They fight on for as long as they safely can.
            incident.rallies_ms = (
                incident.due_ms - _TIME_TO_FOLLOW_MS["goto"] if spec.verb == "goto" else now_ms
            )
            first = next(filter(None, map(self._roster.heroes.get, incident.callers)))
            rules = self._referee.catalog.content.sieges
            self._referee.record(Sweep("heroes", "buff", rules.rally_power if rules else 0))
            if incident.unit and spec.exposed:
                self._referee.record(Sweep("monsters", "harm", spec.exposed, only=incident.unit))
            self._referee.announce(Cheer(first.fighter.id, "spotlight", "Rally!"))
            self._referee.announce(Told(f"{first.profile.shown_name} rallies the heroes!", "good"))
        return self.answer_to(incident)

    def _press(self, incident: Incident, spec: Crisis, spawner: WaveSpawner) -> None:
        now_ms, is_rallied = self._referee.now_ms, incident.rallies_ms is not None
        if (incident.unit and not self._is_alive(incident.unit)) or (is_rallied and spec.verb == "skill"):
            self._end(incident, spec, spawner, answered=True)
        elif spec.with_boss and not spawner.number_of(BOSS):
            incident.outcome, incident.due_ms = "answered", now_ms - _SHOWN_AFTER_MS
            self._note("crisis_end", {"id": incident.id, "answered": is_rallied})
        elif now_ms >= incident.due_ms:
            self._end(incident, spec, spawner, answered=is_rallied and spec.verb == "goto")
        elif now_ms >= incident.begins_ms + (incident.pulses + 1) * _PULSE_MS:
            incident.pulses += 1
            self._bring(spec.meanwhile, spared=(incident.unit,))

    def _end(self, incident: Incident, spec: Crisis, spawner: WaveSpawner, *, answered: bool) -> None:
        incident.outcome, incident.due_ms = "answered" if answered else "missed", self._referee.now_ms
        text = spec.when_answered if answered else spec.when_missed
        self._referee.announce(Told(text, "good" if answered else "bad"))
        if spec.verb == "goto":
            # It lands either way, on those who did not go.
            harms = [it for it in spec.missed if it.who == "heroes" or not answered]
            self._bring(harms, self.state.cost, self._in_safety(incident))
        elif not answered:
            self._bring(spec.missed, self.state.cost)
        if answered:
            self._bring(spec.answered)
        for squad in () if answered else incident.summons:
            spawner.summon(structs.replace(squad, toughness=squad.toughness * self.state.cost))
        self._note("crisis_end", {"id": incident.id, "answered": answered})

    def _bring(
        self, consequences: Sequence[Consequence], times: float = 1, spared: tuple[int, ...] = ()
    ) -> None:
        for each in consequences:
            self._referee.record(Sweep(each.who, each.do, each.share * times, spared))

    def _in_safety(self, incident: Incident) -> tuple[int, ...]:
        heroes, fighters = self._roster.heroes.values(), self._referee.combat.fighters.values()
        safe = {
            hero.fighter.id
            for hero in (*self._following_callers(incident), *filter(rally.is_posted_in_safety, heroes))
        }
        if incident.rallies_ms is not None:
            safe |= {it.id for it in fighters if it.revives} - {hero.fighter.id for hero in self._holdouts()}
        return tuple(sorted(safe))

    def _following_callers(self, incident: Incident) -> list[Hero]:
        heroes = self._roster.heroes
        return [heroes[it] for it in incident.callers if it in heroes and it not in incident.left]

    def _holdouts(self) -> list[Hero]:
        heroes = self._roster.heroes.values()
        return [hero for hero in heroes if hero.standing and rally.has_own_order(hero, self._is_alive)]

    def _is_alive(self, unit: int) -> bool:
        fighter = self._referee.combat.fighters.get(unit)
        return fighter is not None and fighter.hp > 0

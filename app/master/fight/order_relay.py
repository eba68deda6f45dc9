"""Pass viewers' orders to the overlay, and tell viewers what became of them."""

import dataclasses
import math
from collections import OrderedDict
from collections.abc import Callable

from cachetools import TTLCache

from app.config import ChatSettings
from app.master import phrases
from app.master.fight.referee import Referee
from app.master.fight.roster import Hero, Queued, Roster
from app.protocol import Fate, Ordered, Report, Told
from app.rules.commands import MOST_ORDERS, Attack, CastSkill, FieldOrder, Source, UseItem
from app.rules.commands.table import OverlayCommand
from app.rules.content import Skill
from app.rules.inventory import NotPossibleError
from app.rules.profile import level_at
from app.rules.viewer import CommandOutcome, Reply, Viewer

_NEVER_STOOD = (Fate.TARGET_GONE, Fate.REFUSED, Fate.CANCELLED, Fate.NO_WORK, Fate.CROWDED_OUT)
_SHOWN_EVERY_MS = 3000
_MOST_OPEN = 20_000
# More than the overlay's queue holds, for those still on their way to it.
_MOST_QUEUED = 16


class OrderRelay:
    def __init__(
        self, referee: Referee, roster: Roster, chat: ChatSettings, monster_numbered: Callable[[int], int]
    ) -> None:
        self._referee = referee
        self._roster = roster
        self._chat, self._prefix = chat, chat.prefix
        self._shown = TTLCache[str, bool](math.inf, _SHOWN_EVERY_MS, timer=lambda: referee.now_ms)
        self._monster_numbered = monster_numbered
        self.last_command_id = 0
        self.replies: list[Reply] = []
        self.outcomes: list[CommandOutcome] = []
        # An overlay may report once on each of these, and on nothing else: unit, spelling and ticket.
        self.open: OrderedDict[int, tuple[int, str, str]] = OrderedDict()

    def send(self, hero: Hero, order: OverlayCommand, source: Source, ticket: str = "") -> None:
        """Raises NotPossibleError."""
        unit, target = hero.fighter.id, 0
        self.last_command_id += 1
        if isinstance(order, CastSkill):
            self._check_skill(hero, order.slot)
        elif isinstance(order, UseItem):
            self._referee.permit(unit, self._item_in(hero, order.slot), self.last_command_id)
        elif isinstance(order, Attack) and order.target:
            target = self._monster_numbered(order.target)
        ordered = Ordered(unit, self.last_command_id, source, order.model_dump(exclude_none=True), target)
        if isinstance(order, FieldOrder):
            _note_standing(hero, order, ordered)
        self.open[ordered.command_id] = unit, order.spelling(), ticket
        if isinstance(order, CastSkill | UseItem):
            hero.queue[ordered.command_id] = Queued(order.type, order.slot, source)
            if len(hero.queue) > _MOST_QUEUED:
                del hero.queue[next(iter(hero.queue))]
        if ticket:
            self.outcomes.append(CommandOutcome(hero.profile.user_id, ticket, "queued"))
        if len(self.open) > _MOST_OPEN:
            self.open.popitem(last=False)
        self._referee.announce(ordered)

    def hear(self, report: Report) -> None:
        unit, spelling, ticket = self.open.get(report.command_id, (0, "", ""))
        hero = self._roster.of_unit(unit)
        if unit != report.unit or hero is None:
            return
        del self.open[report.command_id]
        hero.queue.pop(report.command_id, None)
        self._referee.revoke(unit, report.command_id)
        if report.fate in _NEVER_STOOD:
            hero.standing = {
                kind: o for kind, o in hero.standing.items() if o.command_id != report.command_id
            }
        if report.fate is Fate.DONE and not ticket:
            return
        viewer = dataclasses.replace(hero.viewer, ticket=ticket)
        if report.fate is Fate.EXPLAINED and spelling == "why":
            target = self._referee.combat.fighters.get(report.target)
            name = self._referee.catalog.kinds[target.kind].spec.name if target else ""
            self.answer(viewer, phrases.why(report.why, name))
        elif report.fate in phrases.FATES:
            text = ("" if ticket else f"{self._prefix}{spelling} ") + phrases.FATES[report.fate]
            self.notify(viewer, text, good=report.fate is Fate.DEFERRED, shown=phrases.BRIEFLY[report.fate])
        elif ticket:
            self.outcomes.append(CommandOutcome(viewer.user_id, ticket, "done"))

    def answer(self, viewer: Viewer, text: str, *, good: bool = True, name: str | None = "") -> None:
        """Chat's answers go on screen too, since a guest reader cannot speak.

        With no hero on the field, it shows under `name`: bare if that is empty, and not at all if None.
        """
        self._tell(viewer, text, asked=True, good=good)
        if hero := self._roster.heroes.get(viewer.user_id):
            name = hero.profile.name
        if name is not None and not viewer.ticket and self._may_show(viewer.user_id):
            text = self._chat.reworded(text)
            self._referee.announce(Told(f"{name}: {text}" if name else text))

    def notify(self, viewer: Viewer, text: str, *, good: bool = False, shown: str = "") -> None:
        self._tell(viewer, text, asked=False, good=good)
        if hero := self._roster.heroes.get(viewer.user_id):
            self._referee.announce(
                Told(shown or self._chat.reworded(text), "good" if good else "bad", hero.fighter.id)
            )

    def write_to(self, viewer: Viewer, text: str) -> None:
        """A notice with nothing on screen."""
        self._tell(viewer, text, asked=False, good=True)

    def _may_show(self, user_id: str) -> bool:
        """One viewer's questions cannot fill the feed."""
        fresh = user_id not in self._shown
        self._shown.setdefault(user_id, True)
        return fresh

    def _tell(self, viewer: Viewer, text: str, *, asked: bool, good: bool) -> None:
        text = self._chat.reworded(text)
        if viewer.ticket:
            self.outcomes.append(
                CommandOutcome(viewer.user_id, viewer.ticket, "done" if good else "refused", text)
            )
        else:
            self.replies.append(Reply(viewer, text, asked))

    def _check_skill(self, hero: Hero, slot: int) -> None:
        catalog = self._referee.catalog
        skills = catalog.kinds[hero.fighter.kind].spec.skills
        if slot > len(skills):
            raise NotPossibleError(f"your class has no skill {slot}")
        skill = catalog.skills[skills[slot - 1]]
        if skill.index not in hero.fighter.actions and isinstance(skill.spec, Skill):
            reached = level_at(catalog.content.levels, hero.profile.xp) >= skill.spec.level
            when = "with the next wave" if reached else f"at level {skill.spec.level}"
            raise NotPossibleError(f"{skill.spec.name} comes {when}")

    def _item_in(self, hero: Hero, slot: int) -> int:
        item = self._referee.catalog.belt.get(slot)
        if item is None:
            raise NotPossibleError(f"belt slot {slot} is empty")
        if not hero.fighter.items.get(item.id):
            raise NotPossibleError(f"no {item.spec.name} left: {self._prefix}buy {item.id}")
        return item.index


def _note_standing(hero: Hero, order: FieldOrder, ordered: Ordered) -> None:
    """A policy stands beside the present order, and the last few queued orders behind it."""
    queued = [key for key in hero.standing if key.startswith("then")]
    if order.queued:
        key, outdated = f"then {ordered.command_id}", queued[: max(0, len(queued) - MOST_ORDERS + 2)]
    else:
        key = ("target" if order.target else "attack") if isinstance(order, Attack) else "task"
        outdated = [*queued, "target", "task", key]
    for old in outdated:
        hero.standing.pop(old, None)
    hero.standing[key] = ordered

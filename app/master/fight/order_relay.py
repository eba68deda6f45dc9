"""Pass viewers' orders to the overlay, and tell viewers what became of them."""

import dataclasses
import math
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import TypeVar

from cachetools import LRUCache, TTLCache

from app.config import ChatSettings
from app.master import phrases
from app.master.fight.referee import Referee
from app.master.fight.roster import Hero, Queued, Roster
from app.protocol import Fate, Ordered, Report, Told
from app.rules.cards import Answer, card_of
from app.rules.commands import MOST_ORDERS, Attack, CastSkill, FieldOrder, Source, UseItem
from app.rules.commands.orders import BOSS
from app.rules.commands.table import OverlayCommand
from app.rules.content import Skill
from app.rules.inventory import NotPossibleError
from app.rules.profile import level_at
from app.rules.viewer import CommandOutcome, Reply, Viewer

_Order = TypeVar("_Order", bound=OverlayCommand)
_NEVER_STOOD = (Fate.TARGET_GONE, Fate.REFUSED, Fate.CANCELLED, Fate.NO_WORK, Fate.CROWDED_OUT)
_SHOWN_EVERY_MS, _MOST_SHOWN = 3000, 3
_LONGEST_OVER_A_HEAD = 24
_MOST_OPEN = 20_000
# More than the overlay's queue holds, for those still on their way to it.
_MOST_QUEUED = 16


class OrderRelay:
    def __init__(
        self,
        referee: Referee,
        roster: Roster,
        chat: ChatSettings,
        monster_numbered: Callable[[int], int],
        number_of: Callable[[str], int] = lambda _: 0,
    ) -> None:
        self._referee = referee
        self._roster = roster
        self.chat = chat
        # The battle's own clock stands still in a pause, so a host puts in another.
        self.clock: Callable[[], int] = lambda: referee.now_ms
        self._shown = TTLCache[str, list[str]](math.inf, _SHOWN_EVERY_MS, timer=self._now_ms)
        self._screen_only = LRUCache[int, bool](_MOST_OPEN)  # by command id
        self._monster_numbered, self._number_of = monster_numbered, number_of
        self.on_told: Callable[[str, str], None] = lambda _user_id, _text: None  # on screen or in chat
        self.last_command_id = 0
        self.replies: list[Reply] = []
        self.outcomes: list[CommandOutcome] = []
        # An overlay may report once on each of these, and on nothing else: unit, spelling and ticket.
        self.open: OrderedDict[int, tuple[int, str, str]] = OrderedDict()

    def send(
        self,
        hero: Hero,
        order: OverlayCommand,
        source: Source,
        ticket: str = "",
        *,
        screen_only: bool = False,
    ) -> None:
        """Raises NotPossibleError."""
        unit, target, order = hero.fighter.id, 0, self.with_number(order)
        self.last_command_id += 1
        if screen_only:
            self._screen_only[self.last_command_id] = True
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

    def with_number(self, order: _Order) -> _Order | Attack:
        """An overlay knows a monster only by its number. Raises NotPossibleError."""
        if not isinstance(order, Attack) or not order.monster:
            return order
        if number := self._number_of(order.monster):
            return Attack(target=number, queued=order.queued)
        spec = self._referee.catalog.content.monsters.get(order.monster)
        name = spec.name.removeprefix("The ") if spec else "boss" if order.monster == BOSS else "such monster"
        raise NotPossibleError(f"no {name} is on the field now")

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
        screen_only = self._screen_only.pop(report.command_id, False)
        viewer = dataclasses.replace(hero.viewer, ticket=ticket, screen_only=screen_only)
        if report.fate is Fate.EXPLAINED and spelling == "why":
            target = self._referee.combat.fighters.get(report.target)
            name = self._referee.catalog.kinds[target.kind].spec.name if target else ""
            self.answer(viewer, phrases.why(report.why, name))
        elif report.fate in phrases.FATES:
            fate, briefly = phrases.fate_of(spelling, report.fate, self.chat.prefix)
            text = phrases.FATES[report.fate] if ticket else f"{self.chat.prefix}{spelling} {fate}"
            self.notify(viewer, text, good=report.fate is Fate.DEFERRED, shown=briefly)
        elif ticket:
            self.outcomes.append(CommandOutcome(viewer.user_id, ticket, "done"))

    def answer(
        self, viewer: Viewer, text: str, *, good: bool = True, name: str | None = "", card: Sequence[str] = ()
    ) -> None:
        """As `give`, in the streamer's words. With no sentences for a `card`, the text's first few serve."""
        answer, sentences = Answer.of_text(self.chat.reworded(text)), map(self.chat.reworded, card)
        self.give(viewer, answer._replace(card=card_of(sentences) or answer.card), good=good, name=name)

    def give(self, viewer: Viewer, answer: Answer, *, good: bool = True, name: str | None = "") -> None:
        """Chat's answers go on screen too, since a guest reader cannot speak.

        With no hero on the field, it shows under `name`: bare if that is empty, and not at all if None.
        """
        is_shown = self._show(viewer, answer, name, good=good)
        self._tell(viewer, answer.text, asked=True, good=good, is_shown=is_shown)

    def notify(
        self, viewer: Viewer, text: str, *, good: bool = False, shown: str = "", name: str | None = None
    ) -> None:
        """Over the hero's head, or on a card if it is a long refusal. `name` is as for `give`."""
        text, hero = self.chat.reworded(text), self._roster.heroes.get(viewer.user_id)
        if hero and (good or viewer.ticket or len(shown or text) <= _LONGEST_OVER_A_HEAD):
            self._referee.announce(Told(shown or text, "good" if good else "bad", hero.fighter.id))
            is_shown = True
        else:
            is_shown = self._show(viewer, Answer.of_text(text), name, good=good)
        self._tell(viewer, text, asked=False, good=good, is_shown=is_shown)

    def write_to(self, viewer: Viewer, text: str) -> None:
        """A notice with nothing on screen."""
        self._tell(viewer, self.chat.reworded(text), asked=False, good=True, is_shown=False)

    def greet(self, hero: Hero, text: str) -> None:
        """Over the hero's head, and never in chat."""
        self._referee.announce(Told(text, "good", hero.fighter.id))
        self.on_told(hero.profile.user_id, text)

    def _now_ms(self) -> int:
        return self.clock()

    def _show(self, viewer: Viewer, answer: Answer, name: str | None, *, good: bool) -> bool:
        if hero := self._roster.heroes.get(viewer.user_id):
            name = hero.profile.shown_name
        if name is None or viewer.ticket:
            return False
        # One viewer's questions cannot fill the screen.
        shown = self._shown.setdefault(viewer.user_id, [])
        if answer.text in shown or len(shown) >= _MOST_SHOWN:
            return False
        shown.append(answer.text)
        text = f"{name}: {answer.text}" if name else answer.text
        self._referee.announce(Told(text, "plain" if good else "bad", card=answer.card, name=name))
        return True

    def _tell(self, viewer: Viewer, text: str, *, asked: bool, good: bool, is_shown: bool) -> None:
        if viewer.ticket:
            self.outcomes.append(
                CommandOutcome(viewer.user_id, viewer.ticket, "done" if good else "refused", text)
            )
            return
        if not viewer.screen_only:
            self.replies.append(Reply(viewer, text, asked))
        is_posted = self.chat.replies == "all" or (asked and self.chat.replies == "asked")
        if is_shown or (is_posted and not viewer.screen_only):
            self.on_told(viewer.user_id, text)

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
            raise NotPossibleError(f"no {item.spec.name} left: {self.chat.prefix}buy {item.id}")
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

"""`spec`, `forge` and `donate`: what each does, and what it answers when it is only asked."""

import dataclasses
import time
from collections.abc import Callable
from typing import assert_never

from app.master.battle import Battle
from app.master.chronicle.room_works import DONORS_NAMED
from app.rules.advancement import forge, specs
from app.rules.cards import Answer, card_of
from app.rules.chronicle import rooms
from app.rules.commands.progress import ChooseSpec, Donate, Forge, ProgressCommand
from app.rules.commands.samples import listed, spoken
from app.rules.content import Content
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile, level_at
from app.rules.viewer import Viewer
from app.store.database import Store
from app.store.queries import players, receipts, scores

_DONORS_IN_AN_ANSWER = 3


def is_a_question(command: ProgressCommand) -> bool:
    return command == type(command)()


def _choose(content: Content, profile: Profile, name: str, *, waits: bool) -> str:
    before, spec = profile.hero_class, specs.choose(content, profile, name)
    if profile.hero_class == before:
        return f"{spec} after this wave" if waits else spec
    hero_class = content.classes[profile.hero_class].name.lower()
    one = f"{'an' if hero_class[:1] in 'aeiou' else 'a'} {hero_class}"
    return f"{spec}: {one} after this wave" if waits else f"{spec}: now {one}"


class ProgressCommands:
    def __init__(self, battle: Battle, store: Store) -> None:
        self._battle, self._store, self._content = battle, store, battle.catalog.content

    async def carry_out(self, viewer: Viewer, command: ProgressCommand) -> tuple[Profile, str] | None:
        """As `players.change`. One that is sent twice over HTTP is paid for once."""
        content, built = self._content, frozenset(self._battle.town.chronicle.rooms)
        match command:
            case ChooseSpec(name=name):
                waits = self._battle.spawner is not None
                return await self._change(viewer, lambda it: _choose(content, it, name or "", waits=waits))
            case Forge(slot=slot):
                return await self._change(
                    viewer, lambda it: forge.raise_slot(content, it, slot or "weapon", built)
                )
            case Donate():
                return await self._donate(viewer, command)
            case _:
                assert_never(command)

    def answer(
        self, viewer: Viewer, profile: Profile | None, command: ProgressCommand
    ) -> tuple[Viewer, Answer]:
        if isinstance(command, Donate) or profile is None:
            # A tip bot may own the word, and be answering in chat.
            return dataclasses.replace(viewer, screen_only=True), self._room()
        return viewer, self._specs(profile) if isinstance(command, ChooseSpec) else self._forge(profile)

    async def _change(self, viewer: Viewer, edit: Callable[[Profile], str]) -> tuple[Profile, str] | None:
        if viewer.ticket:
            return await self._store.run(receipts.buy_once, viewer.user_id, edit, viewer.ticket, time.time())
        return await self._store.run(players.change, viewer.user_id, edit)

    async def _donate(self, viewer: Viewer, command: Donate) -> tuple[Profile, str] | None:
        content, channel = self._content, self._battle.referee.channel
        if not rooms.under_way(content, self._battle.town.chronicle):
            raise NotPossibleError("the town has nothing left to build")

        def give(profile: Profile) -> tuple[int, str]:
            return rooms.give(content, profile, command.material, command.amount)

        changed, donors = await self._store.run(
            lambda connection: (
                scores.donate(connection, channel, viewer.user_id, give, viewer.ticket, time.time()),
                scores.donors(connection, channel, DONORS_NAMED),
            )
        )
        self._battle.chronicler.rooms.hear_of_donations(donors.total, [donor for donor, _ in donors.best])
        return changed

    def _worded(self, sentences: list[str], card: list[str]) -> Answer:
        say = self._battle.words.sentence
        return Answer(Answer.of(*map(say, sentences)).text, card_of(map(say, card)))

    def _specs(self, profile: Profile) -> Answer:
        content, now = self._content, specs.chosen(self._content, profile)
        others = [name for name in specs.of_class(content, profile.hero_class) if name != now]
        if not others:
            return Answer.of("Your class has no specs here")
        level = level_at(content.levels, profile.xp)
        needed = min(0 if content.specs[name].default else content.specs[name].level for name in others)
        rank = specs.rank_in(content, profile, now).number if now else 0
        mine = f"You are {content.specs[now].name}, mastery {rank}" if now else ""
        wait = f"From level {needed}:" if level < needed else ""
        each = [f"!spec {spoken(name)}: {content.specs[name].does}" for name in others]
        return self._worded(
            [mine, f"{wait} {'. '.join(each)}".strip()], [mine, wait, f"!spec {listed(others)}"]
        )

    def _forge(self, profile: Profile) -> Answer:
        content, offers, rows = self._content, [], []
        for slot in content.forge.gains:
            level, step = profile.progress.forged.get(slot, 0), forge.next_step(content, profile, slot)
            if step is None:
                offers.append(f"Your {slot} is at +{level}, the highest")
                rows.append(f"{slot} +{level}: the highest")
                continue
            is_locked = step.room and step.room not in self._battle.town.chronicle.rooms
            room = f", once the town has its {content.rooms[step.room].name}" if is_locked else ""
            cost = f"{step.gold} gold and {step.count} {step.material}{room}"
            offers.append(f"!forge {slot} to +{level + 1} ({forge.gain_in_words(content, slot)}): {cost}")
            rows.append(f"!forge {slot}: {step.gold}g, {step.count} {step.material}")
        return self._worded(offers, rows) if offers else Answer.of("There is no forge here")

    def _room(self) -> Answer:
        content, chronicle = self._content, self._battle.town.chronicle
        if not (name := rooms.under_way(content, chronicle)):
            return Answer.of("Every room is finished")
        room, donors = content.rooms[name], self._battle.chronicler.rooms.donors[:_DONORS_IN_AN_ANSWER]
        progress, step = (
            f"{room.name}: {int(chronicle.room_share * 100)}% built",
            "!donate 100 gives it game gold",
        )
        answer = self._worded([progress, f"It brings {room.does}", step], [progress, step])
        # Added afterwards, since a name must never be taken for a command's word.
        thanks = f"Top donors: {', '.join(donor.name for donor in donors)}" if donors else ""
        return Answer(Answer.of(answer.text, thanks).text, answer.card)

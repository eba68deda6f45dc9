"""Carry out a viewer's command, with the store where it needs one."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from app.master import phrases
from app.master.battle import Battle
from app.master.roster import Hero
from app.protocol import Told
from app.rules import belongings
from app.rules.belongings import NotPossibleError
from app.rules.commands import (
    Ask,
    AutoCast,
    AutoEquip,
    Buy,
    ChangeClass,
    Command,
    Equip,
    Join,
    Leave,
    Source,
    Stance,
)
from app.rules.progress import Profile
from app.rules.viewer import Viewer
from app.store import players
from app.store.database import Database

T = TypeVar("T")
TOP_SHOWN = 5


class Desk:
    def __init__(self, battle: Battle, database: Database, prefix: str) -> None:
        self._battle = battle
        self._roster = battle.roster
        self._dispatch = battle.dispatch
        self._content = battle.catalog.content
        self._channel = battle.referee.channel
        self._database = database
        self._prefix = prefix
        self._arriving: Counter[str] = Counter()

    async def serve(self, viewer: Viewer, command: Command, source: Source) -> None:
        """Raises NotPossibleError or StoreError. An order for the field never waits on the store."""
        hero = self._roster.heroes.get(viewer.user_id)
        if hero:
            self._roster.mark_active(viewer.user_id)
            if viewer.name and viewer.name != hero.profile.name:
                await self._edit(viewer, lambda _: None)
        match command:
            case Join():
                await self._join(viewer, command.hero_class)
            case Leave():
                self._roster.leave(self._hero(viewer).profile.user_id)
            case ChangeClass():
                await self._change_class(viewer, command.hero_class)
            case Ask() if command.type != "why":
                self._dispatch.answer(viewer, await self._answer(viewer, command))
            case Stance() | AutoCast() | AutoEquip() | Equip() | Buy():
                done = await self._edit(viewer, lambda profile: self._apply(profile, command))
                self._dispatch.notify(viewer, done, good=True)
            case _:
                self._dispatch.send(self._hero(viewer), command, source)

    async def profile_of(self, user_id: str) -> Profile | None:
        if hero := self._roster.heroes.get(user_id):
            return hero.profile
        return (await self._database.run(players.load, [user_id])).get(user_id)

    def _hero(self, viewer: Viewer) -> Hero:
        if hero := self._roster.heroes.get(viewer.user_id):
            return hero
        raise self._not_joined()

    def _not_joined(self) -> NotPossibleError:
        return NotPossibleError(f"type {self._prefix}join first")

    async def _join(self, viewer: Viewer, wanted: str | None) -> None:
        if wanted:
            self._check_class(wanted)
        if viewer.user_id not in self._roster.heroes:
            await self._arrive(viewer, wanted)
        elif wanted and wanted != self._hero(viewer).profile.hero_class:
            await self._change_class(viewer, wanted)

    async def _arrive(self, viewer: Viewer, wanted: str | None) -> None:
        # Those still at the store count too, or a raid would all take the same class.
        counts = self._roster.class_counts() + self._arriving
        chosen = wanted or min(self._content.classes, key=counts.__getitem__)
        belt = {name: item.start_with for name, item in self._content.items.items() if item.start_with}
        newcomer = Profile(viewer.user_id, viewer.name, chosen, viewer.login, viewer.colour, holdings=belt)
        self._arriving[chosen] += 1
        try:
            profile = await self._database.run(players.enrol, self._channel, newcomer)
            if wanted not in (None, profile.hero_class) or profile.hero_class not in self._content.classes:
                await self._edit(viewer, lambda stored: setattr(stored, "hero_class", chosen))
                profile = await self.profile_of(viewer.user_id) or profile
        finally:
            self._arriving[chosen] -= 1
        if sleeper := self._roster.join(profile):
            self._dispatch.notify(
                sleeper.viewer, f"the field is full, so your hero sleeps: {self._prefix}join"
            )
        hero = self._hero(viewer)
        self._battle.referee.announce(
            Told(f"{self._content.classes[hero.fighter.kind].name}!", "good", hero.fighter.id)
        )

    async def _change_class(self, viewer: Viewer, hero_class: str) -> None:
        self._check_class(hero_class)
        await self._edit(viewer, lambda profile: setattr(profile, "hero_class", hero_class))
        when = " after this wave" if self._battle.assault else ""
        self._dispatch.notify(viewer, f"{self._content.classes[hero_class].name}{when}", good=True)

    def _check_class(self, hero_class: str) -> None:
        if hero_class not in self._content.classes:
            raise NotPossibleError(f"the classes are {', '.join(self._content.classes)}")

    async def _answer(self, viewer: Viewer, question: Ask) -> str:
        content = self._content
        if question.type == "help":
            return phrases.help_text(content, self._prefix)
        if question.type == "shop":
            return phrases.shop(content, self._prefix)
        if question.type == "top":
            return phrases.top(content, await self._database.run(players.leaders, self._channel, TOP_SHOWN))
        profile = await self.profile_of(viewer.user_id)
        if profile is None:
            raise self._not_joined()
        if question.type == "inv":
            return phrases.inventory(content, profile, self._roster.belt(profile))
        hero = self._roster.heroes.get(viewer.user_id)
        return phrases.stats(content, profile, (hero.fighter.hp, hero.fighter.max_hp) if hero else None)

    def _apply(self, profile: Profile, command: Stance | AutoCast | AutoEquip | Equip | Buy) -> str:
        """Runs inside the store's transaction. Returns what was done, in words."""
        content, chosen = self._content, profile.preferences
        match command:
            case Buy():
                return f"bought {belongings.buy(content, profile, command.ware, command.count or 1)}"
            case Equip():
                piece = belongings.equip(content, profile, command.number)
                return f"wearing {belongings.piece_name(content, piece)}"
            case AutoEquip():
                chosen.auto_equip = command.on
            case AutoCast():
                others = set(chosen.manual_skills) - {command.slot}
                chosen.manual_skills = tuple(sorted(others if command.on else others | {command.slot}))
            case Stance():
                stance = command.name or ("siege" if chosen.stance == "normal" else "normal")
                able = [name for name, spec in content.classes.items() if spec.siege]
                if stance == "siege" and profile.hero_class not in able:
                    raise NotPossibleError(f"siege is for {', '.join(able) or 'no class here'}")
                chosen.stance = stance
                return f"{stance} stance"
        return command.spelling()

    async def _edit(self, viewer: Viewer, edit: Callable[[Profile], T]) -> T:
        def renamed_and_edited(profile: Profile) -> T:
            players.rename(profile, viewer.name, viewer.login, viewer.colour)
            return edit(profile)

        changed = await self._database.run(players.change, viewer.user_id, renamed_and_edited)
        if changed is None:
            raise self._not_joined()
        self._roster.update(changed[0], in_wave=self._battle.assault is not None)
        return changed[1]

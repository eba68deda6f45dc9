"""Carry out a viewer's command, with the store where it needs one."""

import contextlib
import dataclasses
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from random import Random
from typing import TypeVar, assert_never

from app.master import phrases
from app.master.battle import Battle
from app.master.fight.roster import Hero
from app.master.viewers import answer_cards, siege_commands
from app.master.viewers.browser_links import BrowserLinks
from app.master.viewers.help_topics import HelpTopics
from app.master.viewers.looks import Emotes, change_look, look_answer
from app.master.viewers.moderation import Moderation
from app.master.viewers.named_things import with_own_number, with_own_slot
from app.master.viewers.next_step import next_step
from app.master.viewers.profile_edits import apply_to_profile
from app.master.viewers.progress_commands import ProgressCommands, is_a_question
from app.protocol import Cheer, Told
from app.rules.advancement.specs import kind_of, would_change
from app.rules.cards import Answer
from app.rules.commands import Command, Source
from app.rules.commands.casts import Cast
from app.rules.commands.chains import Chain
from app.rules.commands.links import Link, Unlink
from app.rules.commands.looks import ChangeLook, Emote
from app.rules.commands.moderation import Keep
from app.rules.commands.orders import FieldOrder
from app.rules.commands.presence import Join, Leave
from app.rules.commands.profile import Buy, ChangeClass, Equip, ProfileCommand, ProfileEdit
from app.rules.commands.progress import ChooseSpec, Donate, Forge, ProgressCommand
from app.rules.commands.questions import Ask
from app.rules.commands.tactics import TacticCommand, Tactics
from app.rules.commands.town import Pick, Vote
from app.rules.inventory import NotPossibleError
from app.rules.profile import Profile
from app.rules.viewer import Viewer
from app.store.batches import Batches
from app.store.database import Store, StoreError
from app.store.queries import away_heroes, players, receipts

T = TypeVar("T")
Enrol = Callable[[Profile], Awaitable[Profile]]
TOP_SHOWN = 5
_PLACES_COUNTED = 100
BARRED = "you cannot play in this channel"


class CommandHandler:
    def __init__(
        self,
        battle: Battle,
        database: Store,
        links: BrowserLinks,
        moderation: Moderation,
        prefix: str,
        *,
        enrol: Enrol | None = None,
        enrol_if_free: Enrol | None = None,
    ) -> None:
        """`enrol` gives the stored player, or else stores the newcomer. It may raise NotPossibleError.

        `enrol_if_free` does the same, but takes no hero from another channel.
        """
        self._moderation = moderation
        self._regulars = moderation.regulars
        self._emotes = Emotes(battle)
        self._topics = HelpTopics(battle)
        self._progress = ProgressCommands(battle, database)
        self._links = links
        self._battle = battle
        self._roster = battle.roster
        self._order_relay = battle.order_relay
        self._content = battle.catalog.content
        self._channel = battle.referee.channel
        self._database = database
        self._away = Batches[str, Profile](lambda ids: database.run(away_heroes.load, ids, self._channel))
        self.prefix = prefix
        self._arriving: Counter[str] = Counter()
        self.enrol: Enrol = enrol or self._enrol_here
        self._enrol_if_free = enrol_if_free

    async def serve(self, viewer: Viewer, command: Command, source: Source) -> None:
        """Raises NotPossibleError or StoreError. An order for the field never waits on the store."""
        hero = self._roster.heroes.get(viewer.user_id)
        # A link remembers a name, which serves a newcomer and may be out of date for anyone else.
        if source is Source.WEB and viewer.name and await self.profile_of(viewer.user_id):
            viewer = dataclasses.replace(viewer, name="")
        if hero:
            self._roster.mark_active(viewer.user_id)
            if viewer.name and viewer.name != hero.profile.name:
                await self._edit(viewer, lambda _: None)
        if not _may_use(viewer, command):
            raise NotPossibleError("that is for moderators")
        await self._carry_out(viewer, command, source)

    def decline(self, viewer: Viewer, command: Command, reason: str) -> None:
        """Tell the viewer why not: as an answer if they are waiting for one, or else as a notice."""
        if isinstance(command, Emote) and not viewer.ticket:
            return
        if not _may_use(viewer, command):
            self._order_relay.notify(viewer, reason, good=False)
            return
        name = self._name_on_screen(viewer)
        if command.refusal == "answer" or reason == str(self._not_joined()):
            self._order_relay.answer(viewer, reason, good=False, name=name)
            return
        # Someone who may not join is not named, and still sees why nothing happened.
        name = name or (None if self._moderation.bars(viewer) else "")
        self._order_relay.notify(viewer, reason, good=False, name=name)

    async def profile_of(self, user_id: str) -> Profile | None:
        if hero := self._roster.heroes.get(user_id):
            return hero.profile
        return await self._away.get(user_id)

    async def _carry_out(self, viewer: Viewer, command: Command, source: Source) -> None:
        relay = self._order_relay
        match command:
            case Join() if source is Source.AI:
                await self._walk_on(viewer)
            case Join():
                await self._join(viewer, command.hero_class, command.spec)
            case Leave():
                await self._leave(viewer)
            case ChangeLook():
                await self._look(viewer, command)
            case ChooseSpec() | Forge() | Donate():
                await self._progress_by(viewer, command)
            case Emote():
                self._emotes.play(viewer.user_id, command.type)
            case FieldOrder() | Cast():
                hero = self._hero(viewer)
                order = with_own_slot(command, self._content, hero.fighter.kind, self.prefix)
                if not siege_commands.answers_a_crisis(self._battle, hero, viewer, order):
                    relay.send(hero, order, source, viewer.ticket, screen_only=viewer.screen_only)
            case Chain():
                hero = self._hero(viewer)
                for step in list(map(relay.with_number, command.steps())):  # None is sent unless all can be.
                    relay.send(hero, step, source, viewer.ticket, screen_only=viewer.screen_only)
            case Ask():
                await self._answer(viewer, command, source)
            case Vote():
                self._vote(viewer, command)
            case Pick(number=None, name=None):
                relay.give(viewer, siege_commands.relics(self._battle))
            case Pick():
                hero = self._hero(viewer)
                number = command.number or siege_commands.place_in_offer(self._battle, command.name or "")
                self._confirm(viewer, siege_commands.pick(self._battle, hero, number))
            case Link() if source is Source.CHAT:
                await self._links.bind(viewer, command.code)
                self._confirm(viewer, "your page is linked")
            case Link():
                raise NotPossibleError("type the code in chat")
            case Unlink():
                revoked = await self._links.revoke(viewer.user_id)
                self._answer_in_person(viewer, f"pages unlinked: {revoked}")
            case Keep():
                relay.notify(viewer, await self._moderation.keep(command), good=True)
            case Tactics(clear=False, drop=None):
                profile = await self._profile(viewer)
                text = phrases.tactics(profile, self.prefix)
                self._answer_in_person(viewer, text, card=answer_cards.tactics(profile))
            case ChangeClass():
                await self._change_class(viewer, command.hero_class, command.spec)
            case Buy() if viewer.ticket:
                relay.notify(viewer, await self._buy_once(viewer, command), good=True)
            case ProfileEdit():
                self._confirm(viewer, await self._edit(viewer, partial(self._apply, command)))
            case _:
                assert_never(command)

    def _apply(self, command: ProfileCommand | TacticCommand, profile: Profile) -> str:
        command = with_own_slot(command, self._content, kind_of(self._content, profile), self.prefix)
        if isinstance(command, Equip):
            command = with_own_number(command, self._content, profile)
        return apply_to_profile(self._content, profile, command)

    def _answer_in_person(self, viewer: Viewer, text: str, *, card: Sequence[str] = ()) -> None:
        self._order_relay.answer(viewer, text, name=self._name_on_screen(viewer), card=card)

    def _confirm(self, viewer: Viewer, text: str) -> None:
        self._order_relay.notify(viewer, text, good=True, name=self._name_on_screen(viewer))

    def _name_on_screen(self, viewer: Viewer) -> str | None:
        """What is true of one viewer alone goes on screen under their name, or not at all."""
        needs_name = not viewer.ticket and viewer.user_id not in self._roster.heroes
        named = needs_name and self._may_join(viewer) and self._moderation.may_name(viewer)
        return viewer.shown_name if named and viewer.name else None

    def _may_join(self, viewer: Viewer) -> bool:
        try:
            self._moderation.check_join(viewer)
        except NotPossibleError:
            return False
        return True

    def _hero(self, viewer: Viewer) -> Hero:
        if hero := self._roster.heroes.get(viewer.user_id):
            return hero
        raise self._not_joined()

    def _not_joined(self) -> NotPossibleError:
        return NotPossibleError(f"type {self.prefix}join first")

    async def _join(self, viewer: Viewer, wanted: str | None, spec: str | None) -> None:
        if wanted:
            self._check_class(wanted)
        if viewer.user_id not in self._roster.heroes:
            viewer = self._moderation.as_in_chat(viewer)
            self._moderation.check_join(viewer)
            await self._arrive(viewer, wanted, spec)
        elif wanted and self._is_a_change(self._hero(viewer).profile, wanted, spec):
            await self._change_class(viewer, wanted, spec)
        elif not viewer.ticket:
            self._order_relay.greet(self._hero(viewer), "already here!")

    async def _leave(self, viewer: Viewer) -> None:
        if was_here := viewer.user_id in self._roster.heroes:
            self._roster.leave(viewer.user_id)
        await self._regulars.keep_away(viewer.user_id)
        if not was_here:
            raise NotPossibleError(f"you are not on the field. {self.prefix}join puts you on it")
        if not viewer.ticket:
            on_screen = dataclasses.replace(viewer, screen_only=True)
            self._confirm(on_screen, f"your hero has left. {self.prefix}join brings it back")

    async def _walk_on(self, viewer: Viewer) -> None:
        """They only spoke, so they are not told if it fails."""
        if viewer.user_id not in self._roster.heroes and self._regulars.has_place(viewer.user_id):
            with contextlib.suppress(NotPossibleError, StoreError):
                self._moderation.check_join(viewer)
                async with self._regulars.turn:
                    await self._arrive(viewer, None, None, asked=False)

    async def _arrive(
        self, viewer: Viewer, wanted: str | None, spec: str | None, *, asked: bool = True
    ) -> None:
        # Those still at the store count too, or a raid would all take the same class.
        counts = self._roster.class_counts() + self._arriving
        chosen = wanted or min(self._content.classes, key=counts.__getitem__)
        belt = {name: item.start_with for name, item in self._content.items.items() if item.start_with}
        newcomer = Profile(viewer.user_id, viewer.name, chosen, viewer.login, viewer.colour, holdings=belt)
        newcomer.preferences = siege_commands.first_preferences(self._battle)
        self._arriving[chosen] += 1
        try:
            profile = await (self.enrol if asked else self._enrol_if_free or self.enrol)(newcomer)
            is_a_change = wanted and self._is_a_change(profile, wanted, spec)
            if is_a_change or profile.hero_class not in self._content.classes:
                await self._store_class(viewer, chosen, spec)
                # Not a quick read, which would not keep its order with a payment.
                stored = await self._database.run(players.load, [viewer.user_id])
                profile = stored.get(viewer.user_id, profile)
        finally:
            self._arriving[chosen] -= 1
        # A ban may have come while the store worked.
        if self._moderation.bars(profile):
            raise NotPossibleError(BARRED)
        if not (asked or self._regulars.has_place(viewer.user_id)):
            return
        if sleeper := self._roster.join(profile):
            self._order_relay.notify(
                sleeper.viewer, f"the field is full, so your hero sleeps: {self.prefix}join"
            )
        hero = self._hero(viewer)
        greeting = f"{self._content.heroes[hero.fighter.kind].name}!"
        if not asked and self._regulars.has_played(viewer.user_id):
            greeting = "Welcome back!"
            self._battle.referee.announce(Told(greeting, "good", hero.fighter.id, emote="wave"))
        self._order_relay.greet(hero, greeting)
        await self._regulars.joined(viewer.user_id)

    async def _look(self, viewer: Viewer, command: ChangeLook) -> None:
        content, prefix = self._content, self.prefix
        if not (command.preset or command.chosen):
            profile = await self._profile(viewer)
            text, card = look_answer(content, profile, command.about, prefix)
            self._answer_in_person(viewer, text, card=card)
            return
        dice = Random(f"look {self._battle.referee.now_ms} {viewer.user_id} {viewer.ticket}")
        done = await self._edit(viewer, lambda stored: change_look(content, stored, command, dice, prefix))
        self._confirm(viewer, done)

    async def _progress_by(self, viewer: Viewer, command: ProgressCommand) -> None:
        if is_a_question(command):
            profile = None if isinstance(command, Donate) else await self._profile(viewer)
            asker, answer = self._progress.answer(viewer, profile, command)
            self._order_relay.give(asker, answer, name=self._name_on_screen(viewer))
            return
        if isinstance(command, Donate):
            self._hero(viewer)
        self._confirm(viewer, self._take_in(await self._progress.carry_out(viewer, command)))

    async def _enrol_here(self, newcomer: Profile) -> Profile:
        return await self._database.run(players.enrol, self._channel, newcomer)

    def _is_a_change(self, profile: Profile, hero_class: str, spec: str | None) -> bool:
        return hero_class != profile.hero_class or would_change(self._content, profile, hero_class, spec)

    async def _store_class(self, viewer: Viewer, hero_class: str, spec: str | None) -> str:
        change = ChangeClass.model_validate({"class": hero_class, "spec": spec})
        return await self._edit(viewer, partial(apply_to_profile, self._content, command=change))

    async def _change_class(self, viewer: Viewer, hero_class: str, spec: str | None) -> None:
        self._check_class(hero_class)
        done = await self._store_class(viewer, hero_class, spec)
        when = " after this wave" if self._battle.spawner else ""
        self._confirm(viewer, f"{done}{when}")

    def _check_class(self, hero_class: str) -> None:
        if hero_class not in self._content.classes:
            raise NotPossibleError(f"the classes are {', '.join(self._content.classes)}")

    async def _answer(self, viewer: Viewer, question: Ask, source: Source) -> None:
        content = self._content
        match question.type:
            case "help":
                self._help(viewer, question.topic)
            case "shop":
                self._order_relay.give(viewer, self._topics.shop())
            case "top" if question.topic:
                profile = await self._profile(viewer)
                leaders = await self._moderation.leaders(_PLACES_COUNTED)
                self._answer_in_person(viewer, phrases.place_of(profile.user_id, leaders))
            case "top":
                leaders = await self._moderation.leaders(TOP_SHOWN)
                card = answer_cards.top(content, leaders)
                self._order_relay.answer(viewer, phrases.top(content, leaders), card=card)
            case "inv":
                profile = await self._profile(viewer)
                owned = content, profile, self._roster.belt(profile)
                self._answer_in_person(viewer, phrases.inventory(*owned), card=answer_cards.inventory(*owned))
            case "stats":
                profile, hero = await self._profile(viewer), self._roster.heroes.get(viewer.user_id)
                health = (hero.fighter.hp, hero.fighter.max_hp) if hero else None
                figures = content, profile, health, hero.fighter.kind if hero else ""
                self._answer_in_person(viewer, phrases.stats(*figures), card=answer_cards.stats(*figures))
            case "me":
                hero = self._hero(viewer)
                self._battle.referee.announce(Cheer(hero.fighter.id, "spotlight", hero.profile.shown_name))
            case "why":  # Only the overlay knows.
                self._order_relay.send(self._hero(viewer), question, source, viewer.ticket)
            case _:
                assert_never(question.type)

    def _help(self, viewer: Viewer, topic: str | None) -> None:
        """It never waits on the store."""
        hero = self._roster.heroes.get(viewer.user_id)
        answer = self._topics.explain(topic, hero) if topic else None
        if answer is None and not hero and not self._may_join(self._moderation.as_in_chat(viewer)):
            answer = Answer.of("Only subscribers can join here")
        has_played = self._regulars.has_played(viewer.user_id)
        self._order_relay.give(viewer, answer or next_step(self._battle, hero, has_played=has_played))

    def _vote(self, viewer: Viewer, command: Vote) -> None:
        projects = self._battle.projects
        if command.project is None:
            ballot = self._content, projects.news(), self.prefix
            self._order_relay.answer(viewer, phrases.ballot(*ballot), card=answer_cards.ballot(*ballot))
        elif command.type == "vote":
            projects.vote(self._hero(viewer).profile.user_id, command.project)
            self._order_relay.notify(viewer, command.spelling(), good=True)
        elif viewer.login == self._channel:
            projects.overrule(command.project, None)
        else:
            raise NotPossibleError("only the streamer can overrule the vote")

    async def _profile(self, viewer: Viewer) -> Profile:
        if profile := await self.profile_of(viewer.user_id):
            return profile
        raise self._not_joined()

    async def _edit(self, viewer: Viewer, edit: Callable[[Profile], T]) -> T:
        def renamed_and_edited(profile: Profile) -> T:
            players.rename(profile, viewer.name, viewer.login, viewer.colour)
            return edit(profile)

        return self._take_in(await self._database.run(players.change, viewer.user_id, renamed_and_edited))

    async def _buy_once(self, viewer: Viewer, command: Buy) -> str:
        purchase = partial(apply_to_profile, self._content, command=command)
        return self._take_in(
            await self._database.run(receipts.buy_once, viewer.user_id, purchase, viewer.ticket, time.time())
        )

    def _take_in(self, changed: tuple[Profile, T] | None) -> T:
        if changed is None:
            raise self._not_joined()
        self._roster.update(changed[0], in_wave=self._battle.spawner is not None)
        return changed[1]


def _may_use(viewer: Viewer, command: Command) -> bool:
    return viewer.moderator or not command.for_moderators

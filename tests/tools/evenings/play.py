"""Evenings in one store: the production game with its default settings, played by scripted viewers."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from app.config import Settings
from app.rules.advancement import forge, specs
from app.rules.chronicle.calendar import FIRST_DAY
from app.rules.looks import wardrobe
from app.rules.profile import level_at
from app.rules.regions.line_up import materials
from app.rules.viewer import Viewer
from app.runtime.headless.rig import Rig
from app.runtime.wiring import with_room_for
from app.store.database import file_url
from tests.support.arena import built_in

HOUR_MS = 3_600_000
# Monday, Wednesday and Friday.
_DAYS_OF_A_WEEK = (0, 2, 4)


@dataclass(frozen=True)
class Regular:
    """Nobody here answers a crisis or votes."""

    name: str
    hero_class: str = ""
    spec: str = ""  # one who has a spec in mind also spends
    first_evening: int = 0
    every: int = 1

    def comes_on(self, evening):
        return evening >= self.first_evening and (evening - self.first_evening) % self.every == 0


@dataclass
class Diary:
    """Times are the town's hours of play, except that an unlock has its hero's own."""

    hours: float = 0
    firsts: list = field(default_factory=list)  # (hour, kind, id)
    headlines: list = field(default_factory=list)  # (hour, (evening, wording))
    finished: list = field(default_factory=list)  # hours
    sieges: list = field(default_factory=list)  # (hour, peril, region, won)
    quests: list = field(default_factory=list)  # (finished, drawn), for each evening
    played: Counter = field(default_factory=Counter)  # hours, by name
    unlocks: dict = field(default_factory=lambda: defaultdict(dict))  # the hour of each, by name
    earned: dict = field(default_factory=lambda: defaultdict(Counter))  # gold and materials, by name
    profiles: dict = field(default_factory=dict)  # as last paid
    evenings: list = field(default_factory=list)  # (hour, who came, levels, shares spent)
    waves: int = 0
    held: int = 0


def day_of(evening):
    week, place = divmod(evening, len(_DAYS_OF_A_WEEK))
    return FIRST_DAY + timedelta(days=7 * week + _DAYS_OF_A_WEEK[place])


def play_evening(store, diary, viewers, evening, *, hours=0, sieges=0, seed=0):
    """For so many hours, or else so many sieges from their start."""
    asyncio.run(
        _play(store, diary, [it for it in viewers if it.comes_on(evening)], evening, hours, sieges, seed)
    )


def unlocked(content, profile):
    """Levels, mastery ranks and the forge's steps are not among them."""
    level = level_at(content.levels, profile.xp)
    skills = content.classes[profile.hero_class].skills
    return {
        *(f"skill {name}" for name in skills if content.skills[name].level <= level),
        *(f"spec {name}" for name in specs.opened(content, profile, 0)),
        *(f"piece {name}" for name in profile.progress.pieces),
        *(f"{part} {name}" for part in ("hat", "title") for name in wardrobe.owned(content, profile, part)),
    }


async def _play(store, diary, viewers, evening, hours, sieges, seed):
    catalog, settings = built_in(), with_room_for(Settings(), len(viewers))
    options = {"seed": f"{seed} {evening}", "database_url": file_url(store), "day": day_of(evening)}
    async with Rig.open(catalog, settings, **options) as rig:
        battle, began, fought = rig.host.battle, diary.hours, len(diary.sieges)
        _listen(rig, diary, follows_heroes=len(viewers) < 20)
        if sieges:
            battle.town.sieges.current = None
        for viewer in viewers:
            await _say(rig, viewer, f"!join {viewer.hero_class}")
        built = _built(battle.town)
        while len(diary.sieges) < fought + sieges if sieges else rig.now_ms < hours * HOUR_MS:
            while not battle.spawner:
                await rig.tick()
            diary.finished += [began + rig.now_ms / HOUR_MS] * (_built(battle.town) - built)
            built = _built(battle.town)
            while battle.spawner:
                await rig.tick()
            diary.waves += 1
            for viewer in (it for it in viewers if it.spec and not sieges):
                await _spend(rig, viewer)
        for viewer in (it for it in viewers if it.spec and not sieges):
            await _donate(rig, viewer)
        _close(rig, diary, viewers)


def _built(town):
    return sum(town.finished.values()) + sum(town.chronicle.rooms.values())


def _listen(rig, diary, *, follows_heroes):
    content, battle = rig.catalog.content, rig.host.battle
    held = materials(content)

    def note(kind, fields):
        hour = diary.hours + rig.now_ms / HOUR_MS
        if kind == "first_seen":
            diary.firsts.append((hour, fields["kind"], fields["id"]))
        elif kind == "headline":
            diary.headlines.append(
                (hour, (len(diary.evenings), battle.chronicler.headlines.state.wordings[-1]))
            )
        elif kind == "siege_end":
            diary.sieges.append((hour, fields["peril"], fields["region"], fields["won"]))

    def paid(settlement):
        diary.held += bool(settlement.held_because)
        for reward in settlement.rewards if follows_heroes else ():
            name, goods = reward.user_id, sum(reward.goods.get(it, 0) for it in held)
            diary.earned[name].update(gold=reward.gold + reward.sold_for, materials=goods)
            for unlock in unlocked(content, settlement.profiles[name]):
                diary.unlocks[name].setdefault(unlock, diary.played[name] + rig.now_ms / HOUR_MS)

    battle.on_note, rig.host.on_settled = note, paid


async def _say(rig, viewer, text):
    rig.chat.hear(Viewer(viewer.name, viewer.name, viewer.name), text)
    await rig.host.commands_served()


async def _spend(rig, viewer):
    """In each break: the spec once it is open, potions when none is left, and the lowest slot that it can."""
    content, battle = rig.catalog.content, rig.host.battle
    profile = battle.roster.heroes[viewer.name].profile
    if viewer.spec in specs.opened(content, profile, 0) and not profile.progress.specs:
        await _say(rig, viewer, f"!spec {viewer.spec}")
    if not profile.holdings.get("potion") and profile.gold >= 3 * content.items["potion"].price:
        await _say(rig, viewer, "!buy 3 potion")
    slot = min(content.forge.gains, key=lambda slot: profile.progress.forged.get(slot, 0))
    if not forge.obstacle(content, profile, slot, battle.town.chronicle.rooms):
        await _say(rig, viewer, f"!forge {slot}")


async def _donate(rig, viewer):
    """As the evening ends: what the forge has no use for, and a twentieth of its gold."""
    gold = rig.host.battle.roster.heroes[viewer.name].profile.gold
    for gift in ("wood", "stone", gold // 20):
        await _say(rig, viewer, f"!donate {gift}")


def _close(rig, diary, viewers):
    content, battle, hours = rig.catalog.content, rig.host.battle, rig.now_ms / HOUR_MS
    diary.hours += hours
    diary.played.update(dict.fromkeys((viewer.name for viewer in viewers), hours))
    diary.profiles |= {name: hero.profile for name, hero in battle.roster.heroes.items()}
    quests = battle.chronicler.news().quests
    diary.quests.append((sum(quest.done == quest.needed for quest in quests), len(quests)))
    levels = {name: level_at(content.levels, profile.xp) for name, profile in diary.profiles.items()}
    spent = {}
    for name in (viewer.name for viewer in viewers if viewer.spec and diary.earned[viewer.name]["gold"]):
        profile, earned = diary.profiles[name], diary.earned[name]
        left = sum(profile.holdings.get(it, 0) for it in materials(content))
        spent[name] = 1 - profile.gold / earned["gold"], 1 - left / max(earned["materials"], 1)
    diary.evenings.append((diary.hours, {viewer.name for viewer in viewers}, levels, spent))

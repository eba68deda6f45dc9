"""Seeded sieges for the report: the production game with its default settings, played by scripted viewers."""

import asyncio
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from app.config import Settings
from app.rules.field import CELLS, ZONES
from app.rules.profile import xp_for
from app.rules.sieges.record import Siege
from app.runtime.headless.rig import Rig
from app.runtime.headless.steering import SteeringViewers
from app.store.database import THROW_AWAY, file_url
from app.store.queries import players
from tests.support.arena import catalog_with

_POLICIES = "most-hp", "most-dmg", "least-hp", "nearest"
RANDOM_ORDER_EVERY_MS = 20_000


@dataclass(frozen=True)
class Trial:
    viewers: int
    seed: int
    steering: float = 0
    at_random: float = 0  # the share who give random orders
    sieges: int = 1
    levels: tuple[int, ...] = (1,)  # the viewers take these in turn, as they do the classes
    only_class: str = ""
    perils: tuple[int, ...] = ()  # of each siege, in place of the game's choice
    unlocked: int = 0
    says: str = ""  # what the callers answer to every crisis, right or wrong
    waves: tuple[int, ...] = ()  # only these, each with these relics and full lives
    relics: tuple[str, ...] = ()
    likes: tuple[str, ...] = ()  # they pick the first of these that is on offer
    old_store: str = ""
    content: tuple = ()  # changes, as pairs of a table's name and its keys


@dataclass
class Wave:
    number: int
    won: bool
    seconds: float


@dataclass
class Result:
    trial: Trial
    sieges: list = field(default_factory=list)  # (peril, won)
    waves: list = field(default_factory=list)
    xp: Counter = field(default_factory=Counter)  # by the viewer's number
    crises: list = field(default_factory=list)  # (kind, answered)
    held: int = 0
    town_lost: bool = False


def play(trial):
    with tempfile.TemporaryDirectory() as folder:
        url = file_url(Path(shutil.copy(trial.old_store, folder))) if trial.old_store else THROW_AWAY
        return asyncio.run(_play(trial, url))


def random_order(dice):
    return dice.choice(
        [
            f"!goto {dice.choice([*CELLS, *ZONES])}",
            f"!attack {dice.choice(_POLICIES)}",
            f"!attack {dice.randint(1, 12)}",
            f"!skill {dice.randint(1, 4)}",
            dice.choice(["!attack", "!hold", "!stop", f"!march {dice.choice(CELLS)}"]),
        ]
    )


def _kept(town):
    return town.wave, town.best_wave, len(town.built), sum(town.finished.values()), town.sieges.unlocked


async def _play(trial, url):
    catalog, result, dice = catalog_with(dict(trial.content)), Result(trial), Random(trial.seed)
    crowd = SteeringViewers(trial.viewers, trial.steering, trial.seed, lambda text: f"!{text}")
    numbers = {viewer.user_id: number for number, viewer in enumerate(crowd.viewers)}
    trolls = crowd.viewers[trial.viewers - round(trial.viewers * trial.at_random) :]
    async with Rig.open(catalog, Settings(), seed=trial.seed, database_url=url) as rig:
        battle, kinds, offers = rig.host.battle, {}, []

        def note(kind, fields):
            crowd.see(rig.now_ms, kind, {**fields, "answer": _said(trial, battle, fields)})
            if kind == "crisis":
                kinds[fields["id"]] = fields["kind"]
            elif kind == "crisis_end":
                result.crises.append((kinds[fields["id"]], fields["answered"]))
            elif kind == "siege_end":
                result.sieges.append((fields["peril"], fields["won"]))
                _set_peril(battle, trial, len(result.sieges))
            elif kind == "offer" and trial.likes:
                offers.append(fields["relics"])

        def paid(settlement):
            result.held += bool(settlement.held_because)
            for reward in settlement.rewards:
                result.xp[numbers[reward.user_id]] += reward.xp

        battle.on_note, rig.host.on_settled, kept = note, paid, _kept(battle.town)
        await _seat(rig, trial, crowd)
        while len(result.waves) < len(trial.waves) if trial.waves else len(result.sieges) < trial.sieges:
            if trial.waves:
                _skip_to(battle, trial, trial.waves[len(result.waves)])
            began_ms = wave = None
            while began_ms is None or battle.spawner:
                for viewer, text in crowd.lines(rig.now_ms):
                    rig.chat.hear(viewer, text)
                if rig.now_ms % 1000 == 0:
                    for viewer in (it for it in trolls if dice.random() < 1000 / RANDOM_ORDER_EVERY_MS):
                        rig.chat.hear(viewer, random_order(dice))
                while offers:
                    offer = offers.pop()
                    rig.chat.hear(
                        crowd.viewers[0], f"!pick {offer.index(min(offer, key=trial.likes.index)) + 1}"
                    )
                await rig.tick()
                if began_ms is None and battle.spawner:
                    began_ms, wave, siege = rig.now_ms, battle.wave, battle.town.sieges.current
            result.waves.append(Wave(wave, siege.results[-1], (rig.now_ms - began_ms) / 1000))
        result.town_lost = any(now < before for now, before in zip(_kept(battle.town), kept, strict=True))
    return result


def _skip_to(battle, trial, wave):
    if trial.old_store:
        return
    battle.town.health.clear()
    battle.town.sieges.current = Siege(sum(trial.perils), 3, 0, [True] * (wave - 1), list(trial.relics))
    # Long enough to walk back to their posts.
    battle.schedule.phase, battle.schedule.starts_ms = "break", battle.referee.now_ms + 2000
    battle.reopen()


async def _seat(rig, trial, crowd):
    content, battle = rig.catalog.content, rig.host.battle
    classes = list(content.classes)
    list(crowd.lines(1000))  # Their own joins name no class.
    for number, viewer in enumerate(crowd.viewers):
        rig.chat.hear(viewer, f"!join {trial.only_class or classes[(trial.seed + number) % len(classes)]}")
        await rig.host.commands_served()
        if xp := xp_for(content.levels, trial.levels[number % len(trial.levels)]):
            profile, _ = await rig.database.run(
                players.change, viewer.user_id, lambda p, xp=xp: setattr(p, "xp", xp)
            )
            battle.roster.update(profile, in_wave=False)
    battle.town.sieges.unlocked = max(battle.town.sieges.unlocked, trial.unlocked, *trial.perils)
    _set_peril(battle, trial, 0)


def _set_peril(battle, trial, fought):
    if fought < len(trial.perils):
        battle.sieges.state.chosen_peril = trial.perils[fought]


def _said(trial, battle, fields):
    if trial.says == "attack number":
        return f"attack {max((it.number for it in battle.crises.open), default=0) or 1}"
    return trial.says or fields.get("answer")

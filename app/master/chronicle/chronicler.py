"""Follows a battle's waves, sets what each can pay beyond its budget, and writes the town's chronicle."""

from collections.abc import Callable, Sequence
from random import Random

from msgspec import Struct, field, structs

from app.master.chronicle import quests
from app.master.chronicle.discoveries import Discoveries
from app.master.chronicle.headlines import Headlines, Lead
from app.master.chronicle.room_works import RoomWorks
from app.master.fight.referee import Referee
from app.master.fight.roster import Roster
from app.master.fight.town_units import TownUnits
from app.master.fight.wave_spawner import WaveSpawner
from app.master.sieges import elites
from app.master.sieges.notes import Note
from app.protocol import Cheer, Told
from app.rules.advancement import pieces
from app.rules.chronicle import rooms
from app.rules.chronicle.bonuses import BOSS, ELITE, Bonuses, achieved, elite_loot
from app.rules.chronicle.calendar import FIRST_DAY, begins_a_stream, day_at, evening_of, season_at
from app.rules.chronicle.nemesis import waiting_nemesis
from app.rules.chronicle.news import ChronicleNews
from app.rules.chronicle.record import Nemesis
from app.rules.inventory import piece_name
from app.rules.profile import rarity_tier
from app.rules.regions.content import KEPT_AWAY
from app.rules.regions.line_up import first_waves, open_regions
from app.rules.sieges.record import highest_peril
from app.rules.sieges.terms import content_for, is_victory
from app.rules.town import Town
from app.rules.wave_log import Terms
from app.rules.wave_plan import Deployment

_LOOK_EVERY_MS = 500
_POINTS_FOR_A_WAVE = 10
# A near thing: the keep, or the boss, was left with less than this share.
_NEARLY = 0.15
_FEWEST_FOR_A_LAST_STAND = 3
_USUALLY_REACHED = 15  # a wave of endless play


class WaveNotes(Struct):
    """Of the wave under way."""

    boss: str = ""  # each one's name
    elite: str = ""
    last_standing: str = ""  # a user id
    loot_is_shown: bool = False
    results: list[Told] = field(default_factory=list)  # shown once the wave is stored


class Chronicler:
    """`calendar` gives the moment, as `app.rules.chronicle.calendar` counts it."""

    def __init__(
        self, referee: Referee, roster: Roster, town_units: TownUnits, town: Town, note: Note
    ) -> None:
        self.calendar: Callable[[], float] = lambda: evening_of(FIRST_DAY)
        self.notes = WaveNotes()
        self.headlines = Headlines(referee, roster, note)
        self.rooms = RoomWorks(referee, town_units, town)
        self._discoveries = Discoveries(referee, town, note)
        self._referee, self._roster, self._town_units, self._town = referee, roster, town_units, town
        self._content = referee.catalog.content

    def news(self) -> ChronicleNews:
        content, chronicle = self._content, self._town.chronicle
        room = rooms.under_way(content, chronicle)
        name = content.rooms[room].name if room else ""
        return ChronicleNews(quests.news(content, chronicle), name, int(chronicle.room_share * 100) / 100)

    def in_a_break(self) -> None:
        if self._referee.now_ms % _LOOK_EVERY_MS:
            return
        self.rooms.name_a_donor()
        if self._roster.heroes and (room := self.rooms.attend(len(self._roster.heroes))):
            here = [donor.user_id for donor in self.rooms.donors if donor.user_id in self._roster.heroes]
            self.headlines.state.leads += [Lead("room", user_id, room.name) for user_id in here[:1]]

    def before_a_wave(self, *, in_sieges: bool) -> None:
        """What this changes in the town is stored with the wave."""
        chronicle, now = self._town.chronicle, self.calendar()
        if not chronicle.streams:
            self._discoveries.recall_the_past()
        if begins_a_stream(chronicle, now):
            chronicle.streams, chronicle.began_at = chronicle.streams + 1, now
            self._open_the_stream(in_sieges=in_sieges)
        chronicle.played_at = now

    def with_bonuses(self, terms: Terms, plan: Sequence[Deployment]) -> Terms:
        """It also marks the boss in `plan`, whose fall then counts."""
        content, chronicle, first = self._content, self._town.chronicle, plan[0]
        boss = content.monsters[first.kind]
        self.notes, dropped = WaveNotes(), list[str]()
        if boss.boss:
            first.trophy, self.notes.boss = BOSS, first.title or boss.name
            # Endless play has no sieges to count.
            sieges = self._town.sieges.fought if terms.siege else self._town.periods // 30
            dropped = pieces.dropped_by(content, first.kind, sieges, chronicle.seen.get("gear", ()))
        region, season = content.regions.get(self._region(terms)), season_at(content, chronicle.began_at)
        pay, peril = (terms.siege.pay, terms.siege.peril) if terms.siege else (1, 0)
        bounty = elites.bounty_on(content, chronicle.nemesis) if chronicle.nemesis and first.title else 0
        is_new = bool(dropped) and not chronicle.has_seen("gear", dropped[0])
        bonuses = Bonuses(
            day_at(chronicle.began_at),
            content.mastery.rested_levels,
            content.mastery.rested_days,
            season=season.id if season else "",
            ladder=season.number if season else 0,
            points=_POINTS_FOR_A_WAVE + peril if season else 0,
            material=region.material if region else "",
            drop=region.drop if region else (0, 0),
            elite_gold=round(content.elites.gold * pay),
            elite_materials=content.elites.materials,
            pieces=tuple(dropped),
            piece_chance=content.drops.chance,
            most_dry=content.drops.most_dry,
            piece_for_killer=is_new or bool(first.title),
            bounty=bounty,
            quests=quests.at_stake(content, chronicle, terms.kinds, pay),
        )
        if terms.siege and region:
            self._discoveries.see("region", terms.siege.region)
        for kind in terms.kinds:
            self._discoveries.meet(kind)
        if first.title:
            self._referee.announce(Told(f"{first.title} returns!", "bad"))
        return structs.replace(terms, bonuses=bonuses)

    def in_a_wave(self, spawner: WaveSpawner) -> None:
        referee, terms, notes = self._referee, self._referee.terms, self.notes
        if ELITE in referee.combat.state.slain and not notes.loot_is_shown and terms:
            notes.loot_is_shown = True
            self._show_loot(terms)
        if referee.now_ms % _LOOK_EVERY_MS:
            return
        self.rooms.name_a_donor()
        for squad in spawner.state.squads:
            self._discoveries.meet(squad.kind)
            if squad.title and not self._content.monsters[squad.kind].boss and not notes.elite:
                notes.elite = squad.title
                if (siege := self._town.sieges.current) and siege.elite:
                    self._discoveries.see("affix", siege.elite)
        heroes = self._roster.heroes
        standing = [user_id for user_id, hero in heroes.items() if hero.fighter.hp]
        if len(heroes) >= _FEWEST_FOR_A_LAST_STAND and len(standing) <= 1:
            notes.last_standing = standing[0] if standing else ""

    def after_a_wave(self, dice: Random, *, won: bool) -> None:
        """Before it is sealed, and after the siege has moved on."""
        terms, content, chronicle = self._referee.terms, self._content, self._town.chronicle
        if not (terms and terms.bonuses):  # It was saved before there was a chronicle.
            return
        siege, slain = self._town.sieges.current, self._referee.combat.state.slain
        ends_it = terms.siege is not None and is_victory(terms.siege, terms.wave, won=won)
        done = achieved(self._referee.combat, won=won, is_victory=ends_it)
        for quest in quests.advance(content, chronicle, terms.kinds, done):
            self.notes.results.append(Told(f"Quest done: {quest.does}!", "good"))
        for kind in terms.kinds if won else ():
            chronicle.beaten[kind] = chronicle.beaten.get(kind, 0) + 1
        for relic in siege.offer if siege else ():
            self._discoveries.see("relic", relic)
        if slain.get(BOSS) and terms.bonuses.pieces:
            self._discoveries.see("gear", terms.bonuses.pieces[0])
        rooms.add_a_wave(content, chronicle, len(self._roster.heroes))
        self.headlines.state.leads += self._leads(won=won, is_victory=ends_it)
        if terms.siege:
            self._follow_the_nemesis(terms, dice, is_defeat=siege is None and not ends_it)

    def result_is_stored(self) -> None:
        while self.notes.results and not any(period.wave for period in self._roster.unstored):
            self._referee.announce(self.notes.results.pop(0))

    def _open_regions(self) -> list[str]:
        content, town = self._content, self._town
        rules = content.sieges
        peril = highest_peril(rules, town.sieges, town.best_wave, len(content.perils)) if rules else 0
        return open_regions(content, peril)

    def _region(self, terms: Terms) -> str:
        """Endless play has none, so it yields each open one's material in turn."""
        if terms.siege:
            return terms.siege.region
        names = self._open_regions()
        return names[terms.wave % len(names)]

    def _within_reach(self, *, in_sieges: bool) -> list[str]:
        """The monsters that this stream can bring. A siege brings forward those of later waves."""
        content = self._content
        if not (in_sieges and content.sieges):
            return [name for name, it in content.monsters.items() if it.first_wave <= _USUALLY_REACHED]
        last = len(content.sieges.waves)
        return [
            name
            for firsts in (first_waves(content, region) for region in self._open_regions())
            for name, it in content.monsters.items()
            if (firsts[name] <= last if name in firsts else it.first_wave < KEPT_AWAY)
        ]

    def _open_the_stream(self, *, in_sieges: bool) -> None:
        content, chronicle, announce = self._content, self._town.chronicle, self._referee.announce
        tags = quests.tags_of(content, self._within_reach(in_sieges=in_sieges))
        if quests.draw(content, self._town, day_at(chronicle.began_at), tags, in_sieges=in_sieges):
            announce(Told(f"Quests: {'; '.join(quest.does for quest in quests.news(content, chronicle))}"))
        if in_sieges and (season := season_at(content, chronicle.began_at)) and chronicle.streams > 1:
            rule = content.seasons[season.id]
            announce(Told(f"{rule.name}: {rule.does}{f', but {rule.price}' if rule.price else ''}"))
        if in_sieges and (nemesis := waiting_nemesis(content, chronicle)):
            announce(Told(f"{nemesis.name} waits at wave {nemesis.wave}, with a bounty", "bad"))

    def _show_loot(self, terms: Terms) -> None:
        hero = self._roster.heroes.get(self._referee.combat.state.slain[ELITE])
        if not (hero and terms.bonuses and terms.siege):
            return
        content, announce = content_for(self._content, terms.siege), self._referee.announce
        loot = elite_loot(content, terms.bonuses, terms.wave, self._referee.seed)
        found = [
            f"{loot.gold} gold",
            f"{loot.materials} {terms.bonuses.material}" * bool(terms.bonuses.material),
        ]
        if loot.gear:
            found.insert(0, piece_name(content, loot.gear))
            announce(Cheer(hero.fighter.id, "loot", found[0], rarity_tier(content, loot.gear)))
        elite = self.notes.elite or "elite"
        announce(
            Told(f"{hero.profile.shown_name} slew the {elite}: {', '.join(filter(None, found))}", "good")
        )

    def _leads(self, *, won: bool, is_victory: bool) -> list[Lead]:
        combat, notes, keep = self._referee.combat, self.notes, self._town_units.keep
        slain, leads = combat.state.slain, list[Lead]()
        best = max(combat.tallies, key=lambda user_id: combat.tallies[user_id].damage, default="")
        boss = next((it for it in combat.fighters.values() if it.trophy == BOSS and it.hp), None)
        if won and notes.last_standing:
            leads.append(Lead("last_stand", notes.last_standing))
        if won and keep.hp < _NEARLY * keep.max_hp:
            leads.append(Lead("keep_held", best, figure=max(100 * keep.hp // keep.max_hp, 1)))
        if boss and boss.hp < _NEARLY * boss.max_hp:
            leads.append(Lead("boss_escaped", best, notes.boss, max(100 * boss.hp // boss.max_hp, 1)))
        if is_victory and self._referee.terms and self._referee.terms.siege:
            region = self._content.regions.get(self._referee.terms.siege.region)
            leads.append(Lead("siege", best, region.name if region else "the town"))
        if BOSS in slain:
            leads.append(Lead("boss", slain[BOSS], notes.boss))
        if ELITE in slain and notes.elite:
            leads.append(Lead("elite", slain[ELITE], notes.elite))
        return leads

    def _follow_the_nemesis(self, terms: Terms, dice: Random, *, is_defeat: bool) -> None:
        content, chronicle, slain = self._content, self._town.chronicle, self._referee.combat.state.slain
        nemesis = waiting_nemesis(content, chronicle)
        rules, tell = content.chronicle, self.notes.results.append
        if nemesis and nemesis.name == self.notes.boss and BOSS in slain:
            chronicle.nemesis, chronicle.nemeses_slain = None, chronicle.nemeses_slain + 1
            tell(Told(f"{nemesis.name} is slain! The bounty is paid", "good"))
            self.headlines.state.leads.append(Lead("nemesis", slain[BOSS], nemesis.name))
        elif nemesis and nemesis.name == self.notes.boss:
            nemesis.stream, nemesis.victories = chronicle.streams, nemesis.victories + 1
            tell(Told(f"{nemesis.name} will be back next stream, with a larger bounty", "bad"))
        elif not nemesis and is_defeat and self.notes.boss and BOSS not in slain and rules.nemesis_names:
            name = " ".join(dice.choice(it) for it in (rules.nemesis_names, rules.nemesis_titles) if it)
            # Moves are reckoned in shares of an elite's health, and would be too much on a boss.
            met = [it for it in chronicle.seen.get("affix", ()) if it in content.affixes]
            affix = dice.choice([it for it in met if not content.affixes[it].moves] or [""])
            chronicle.nemesis = Nemesis(terms.kinds[0], name, terms.wave, affix, chronicle.streams)
            tell(Told(f"{self.notes.boss} will be back next stream, as {name}", "bad"))

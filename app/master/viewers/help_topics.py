"""What `help TOPIC` says, in the channel's own words and of its own content."""

from collections.abc import Iterable

from app.master import phrases
from app.master.battle import Battle
from app.master.fight.roster import Hero
from app.master.viewers import help_chronicle
from app.master.viewers.named_things import owners_of
from app.rules import descriptions
from app.rules.cards import LINE_CHARS, MOST_LINES, Answer, card_of
from app.rules.commands.samples import gathered, listed, samples, spoken
from app.rules.commands.table import MODELS
from app.rules.inventory import wares
from app.rules.profile import level_at
from app.rules.town import cost_of

_KEYWORDS = {keyword.word: keyword for model in MODELS for keyword in model.keywords}
_ON_THE_CARD = ("!join !attack !goto !skill !use", "!gather !vote !shop !stats !look")
_GENERAL = {
    "game": (
        "Chat's heroes defend the keep",
        "!join gives you one",
        "It fights each wave by itself, and earns levels, gold and gear",
        "!help commands lists what else you can do",
    ),
    "keep": ("If the keep falls, the wave is lost", "Moderators run the game with !keep"),
    "gold": ("Each wave pays gold", "!shop lists what it buys", "Nothing costs real money"),
    "upgrade": (
        "Waves and work give XP and levels",
        "!shop sells better gear",
        "!forge raises what you wear",
        "Each level adds power and health, and some add a skill",
    ),
    "sell": ("There is no need to sell", "A full bag sells its poorest gear"),
}


class HelpTopics:
    """A sentence that names a command which is switched off is left out."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._content = battle.catalog.content

    def explain(self, topic: str, hero: Hero | None) -> Answer | None:
        """None for a topic that it does not know."""
        content, own_class = self._content, hero.fighter.kind if hero else ""
        if topic in _KEYWORDS and not self._battle.words.word_for(topic):
            return Answer.of("That command is switched off here")
        if topic in _GENERAL:
            return self.say(*_GENERAL[topic])
        if keyword := _KEYWORDS.get(topic):
            filled = [line.format_map(samples(content, own_class)) for line in keyword.about]
            return self.say(*filled, otherwise=f"Try !{topic}")
        if topic == "skills":
            return self._skills(own_class, level_at(content.levels, hero.profile.xp) if hero else 1)
        lists = {
            "commands": self._commands,
            "classes": self._classes,
            "wares": self._wares,
            "gear": self._all_gear,
            "projects": self._projects,
            "monsters": self._monsters,
            "revive": self._revive,
        }
        if topic in lists:
            return lists[topic]()
        more = help_chronicle.sentences(self._battle, topic)
        return self._entry(topic) or (self.say(*more, on_card=3) if more else None)

    def say(self, *sentences: str, on_card: int = 2, otherwise: str = "That is switched off here") -> Answer:
        worded = self._worded(*sentences) or self._worded(otherwise)
        return Answer.of(*worded, on_card=on_card)

    def shop(self) -> Answer:
        content, every = self._content, wares(self._content)
        first = [
            f"!buy {spoken(ware)}: {descriptions.of_ware(content, ware)}, {phrases.price(content, ware)}"
            for ware in every[:2]
        ]
        return self._with_card(
            [phrases.shop(content, "!")], [*first, "More: !help wares" if every[2:] else ""]
        )

    def _worded(self, *sentences: str) -> list[str]:
        return list(filter(None, map(self._battle.words.sentence, sentences)))

    def _with_card(self, sentences: Iterable[str], card: Iterable[str]) -> Answer:
        answer = self.say(*sentences)
        return Answer(answer.text, card_of(self._worded(*card)) or answer.card)

    def _commands(self) -> Answer:
        taught = sorted((keyword.help.place, word) for word, keyword in _KEYWORDS.items() if keyword.help)
        every = self._worded(*(f"!{word}" for _, word in taught))
        example = next(iter(self._worded("!help ~attack explains one", "!help ~join explains one")), "")
        rows = [" ".join(self._worded(*row.split())) for row in _ON_THE_CARD]
        return Answer(Answer.of(f"You can type {' '.join(every)}", example).text, card_of([*rows, example]))

    def _classes(self) -> Answer:
        content = self._content
        each = [
            f"{spoken(name)} {descriptions.of_class(content, spec)}" for name, spec in content.classes.items()
        ]
        step = self._worded(f"!join {samples(content)['class']}")
        rows = next(
            (rows for rows in (_rows([*each, *step]), _rows(each)) if len(rows) <= MOST_LINES),
            [listed(content.classes), *step],
        )
        return Answer(
            Answer.of(f"The classes: {phrases.as_many_as_fit(each)}", *(f"Try {it}" for it in step)).text,
            card_of(rows),
        )

    def _skills(self, hero_class: str, level: int) -> Answer:
        content = self._content
        if hero_class not in content.heroes:
            return self.say("Each class has its own skills", f"Try !help {samples(content)['class']}")
        skills = {name: content.skills[name] for name in content.heroes[hero_class].skills}
        known = [name for name, skill in skills.items() if skill.level <= level]
        each = [
            f"{slot} {skill.name} ({descriptions.of_spell(skill)}"
            + (")" if name in known else f", from level {skill.level})")
            for slot, (name, skill) in enumerate(skills.items(), 1)
        ]
        rows = [f"!skill {spoken(name)}: {descriptions.of_spell(skills[name])}" for name in known]
        step = f"Type !skill {spoken(known[0])}" if known else ""
        return self._with_card(
            [f"Your skills: {', '.join(each) or 'none'}", step],
            rows if len(known) < 3 else [f"!skill {listed(known)}"],
        )

    def _wares(self) -> Answer:
        names = ", ".join(map(spoken, wares(self._content)))
        return Answer(self.shop().text, card_of(self._worded(names and f"!buy {names}")) or self.shop().card)

    def _all_gear(self) -> Answer:
        for_sale = [ware for ware in wares(self._content) if ware in self._content.gear]
        return self.say(
            f"!buy {listed(for_sale)}" if for_sale else "",
            "Waves drop gear too",
            "Better gear goes on by itself",
            f"!help {spoken(for_sale[0])} says what that one does" if for_sale else "",
        )

    def _projects(self) -> Answer:
        content, offered = self._content, [each.project for each in self._battle.projects.news().ballot]
        if not offered:
            return Answer.of("Every project is finished")
        each = [f"{spoken(name)} ({descriptions.of_project(content, name)})" for name in offered]
        return self._with_card(
            [f"The town can build {phrases.as_many_as_fit(each)}", f"Type !vote {spoken(offered[0])}"],
            [f"!vote {listed(offered)}", f"!help {spoken(offered[0])} explains one"],
        )

    def _monsters(self) -> Answer:
        content = self._content
        bosses = any(spec.boss for spec in content.monsters.values())
        return self.say(
            f"!attack {samples(content)['monster']} goes for that monster",
            f"One wave in {content.waves.boss_every} has a boss" if bosses else "",
            f"The monsters: {listed(content.monsters, 'and')}",
        )

    def _revive(self) -> Answer:
        seconds = round(self._content.combat.revive_ms / 1000)
        return self.say(f"A fallen hero is back in {seconds} s", "You need type nothing")

    def _entry(self, name: str) -> Answer | None:
        content, word = self._content, spoken(name)
        if item := content.items.get(name):
            return self.say(
                f"{item.name}: {item.about or descriptions.spell_in_full(item)}",
                f"!buy {word} costs {phrases.price(content, name)}",
                f"!use {word} uses one",
                on_card=3,
            )
        if spec := content.classes.get(name):
            skills = ", ".join(content.skills[skill].name for skill in spec.skills)
            return self.say(
                f"{spec.name} {descriptions.of_class(content, spec)}, with {spec.hp} HP",
                f"Type !join {word}",
                f"Skills: {skills}" if skills else "",
            )
        if owners := owners_of(content, name):
            skill = content.skills[name]
            level = f" from level {skill.level}" if skill.level > 1 else ""
            return self.say(
                f"!skill {word}: {descriptions.of_spell(skill)}",
                f"For {listed(owners)}{level}",
                f"{skill.name}: {descriptions.spell_in_full(skill)}, every {skill.cooldown_ms / 1000:g} s",
            )
        if gear := content.gear.get(name):
            return self.say(
                f"{gear.name}: {descriptions.of_ware(content, name)}",
                f"!buy {word}: {phrases.price(content, name)}"
                if gear.price
                else f"It drops from wave {gear.first_wave}",
            )
        if project := content.projects.get(name):
            cost = ", ".join(f"{n} {it}" for it, n in cost_of(content, self._battle.town, name).items())
            return self.say(
                f"{project.name}: {descriptions.of_project(content, name)}",
                f"!vote {word} to build it next",
                f"It takes {cost} from the stockpile" if cost else "",
            )
        if name in gathered(content):
            return self.say(f"!gather {word} brings some in", "The town builds with it")
        if monster := content.monsters.get(name):
            does = descriptions.of_monster(content, monster)
            return self.say(
                f"{monster.name}: {does or f'comes from wave {monster.first_wave}'}",
                f"!attack {word} goes for it",
            )
        return None


def _rows(parts: list[str]) -> list[str]:
    """Side by side where they fit a card's line."""
    rows: list[str] = []
    for part in parts:
        gap = ", " if part[0].isalnum() else ". "
        if rows and len(rows[-1] + gap + part) <= LINE_CHARS:
            rows[-1] += gap + part
        else:
            rows.append(part)
    return rows

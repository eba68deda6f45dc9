"""What `help` says of regions, specs, named pieces and the chronicle. Each answer is a few sentences."""

from app.master.battle import Battle
from app.master.sieges.elites import bounty_on
from app.rules.chronicle.calendar import season_at
from app.rules.chronicle.nemesis import waiting_nemesis
from app.rules.commands.samples import listed, spoken
from app.rules.content import Content
from app.rules.regions.line_up import in_order, materials

_FIXED = {
    "elites": ["An elite has a gold name and a trick", "Its killer gets its loot"],
    "rested": ["Days away earn rested XP", "It doubles your XP until it is spent"],
    "pieces": [
        "Bosses drop named pieces",
        "Each changes a rule for its wearer",
        "!equip chooses among yours",
    ],
    "mastery": ["A wave's XP also ranks up your spec", "Ranks earn titles and hats", "!spec shows yours"],
    "relics": ["A relic changes a siege's rules", "!pick lists them"],
    "rooms": ["Each wave builds the town's rooms", "!donate shows the next, and helps"],
}


def sentences(battle: Battle, topic: str) -> list[str]:
    """Empty for a topic that is none of these."""
    content, chronicle = battle.catalog.content, battle.town.chronicle
    match topic:
        case "quests":
            quests = battle.chronicler.news().quests
            return [f"{it.done}/{it.needed} {it.does}" for it in quests] or [
                "Quests come with the first wave"
            ]
        case "season" if season := season_at(content, battle.chronicler.calendar()):
            rule = content.seasons[season.id]
            price = f"But {rule.price}" if rule.price else ""
            return [
                f"{rule.name}: {rule.does}",
                price,
                f"Days left: {season.days_left}",
                "Won waves climb its ladder",
            ]
        case "season":
            return ["There is no season here"]
        case "nemesis" if nemesis := waiting_nemesis(content, chronicle):
            when = "" if nemesis.stream < chronicle.streams else " next stream"
            return [
                f"{nemesis.name}: wave {nemesis.wave}{when}",
                f"Bounty: {bounty_on(content, nemesis)} gold each",
            ]
        case "nemesis":
            return ["A boss that ends a siege comes back", "It has a name and a bounty"]
        case "regions":
            each = [
                f"{content.regions[it].name} (peril {content.regions[it].first_peril})"
                for it in in_order(content)
            ]
            return ["Higher perils open new regions", "After a siege, !pick the next", ", ".join(each)]
    return _FIXED.get(topic) or _entry(content, topic)


def _entry(content: Content, name: str) -> list[str]:
    if spec := content.specs.get(name):
        skills = listed((content.skills[skill].name for skill in spec.swaps.values()), "and")
        level = "" if spec.default else f", from level {spec.level}"
        return [
            f"{spec.name}: {spec.does}",
            f"!spec {spoken(name)}{level}",
            f"It learns {skills}" * bool(skills),
        ]
    if piece := content.pieces.get(name):
        return [f"{piece.name}: {piece.does}", f"{content.monsters[piece.boss].name} drops it"]
    if region := content.regions.get(name):
        return [
            f"{region.name}: {region.does}",
            f"It gives {region.material}, from peril {region.first_peril}",
        ]
    if affix := content.affixes.get(name):
        return [f"{affix.name} elite: {affix.does}"]
    if room := content.rooms.get(name):
        return [f"{room.name}: {room.does}", "!donate shows the next room"]
    if name in materials(content):
        return _material(content, name)
    tagged = [monster.name for monster in content.monsters.values() if name in monster.all_tags]
    return [f"{spoken(name).capitalize()}: {listed(tagged, 'and')}"] if tagged else []


def _material(content: Content, name: str) -> list[str]:
    """One that cannot be gathered."""
    regions = [region.name for region in content.regions.values() if region.material == name]
    return [
        f"Sieges in {listed(regions)} give {spoken(name)}" if regions else "",
        "!forge uses it" if any(step.material == name for step in content.forge.steps) else "",
        f"!donate 10 {spoken(name)} builds rooms",
    ]

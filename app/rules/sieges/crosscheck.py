"""Names in a siege's content that stand for nothing."""

from collections.abc import Collection, Iterable, Iterator

from app.rules.content import Content
from app.rules.sieges.content import Rule

# A key, the names that it gives, and those that exist.
Reference = tuple[tuple[str, ...], Iterable[str], Collection[str]]


def references(content: Content, kinds_and_tags: Collection[str]) -> Iterator[Reference]:
    for name, crisis in content.crises.items():
        yield ("crises", name, "target"), filter(None, [crisis.target]), content.monsters
        yield ("crises", name, "bosses"), crisis.bosses, content.monsters
        yield ("crises", name, "replaces"), crisis.replaces, content.skills
    rules: list[tuple[str, str, Rule]] = [("perils", *entry) for entry in content.perils.items()]
    for table, name, rule in [*rules, *(("relics", *entry) for entry in content.relics.items())]:
        named = [tag for trigger in rule.triggers for tag in (trigger.only, trigger.against) if tag]
        yield (table, name, "triggers"), named, kinds_and_tags

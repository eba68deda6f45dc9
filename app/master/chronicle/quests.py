"""A stream's three quests. The town finishes them by playing, and each date has them once."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from random import Random

from app.rules.chronicle.bonuses import QuestTerms
from app.rules.chronicle.content import Counted, Quest
from app.rules.chronicle.news import QuestNews
from app.rules.chronicle.record import Chronicle
from app.rules.content import Content
from app.rules.payout import wave_budget
from app.rules.town import Town

_DAYS_KEPT = 400


def draw(content: Content, town: Town, day: int, tags: Collection[str], *, in_sieges: bool) -> bool:
    """No two count the same thing. `tags` are those that the town can meet. False if `day` had its own."""
    chronicle, has_elites = town.chronicle, bool(content.elites.waves and content.affixes)
    if day in chronicle.quest_days:
        return False
    can_count = {"sieges": in_sieges, "elites": in_sieges and has_elites}
    names = [
        name
        for name, it in content.quests.items()
        if can_count.get(it.counts, True) and it.tag in ("", *tags)
    ]
    Random(f"quests {date.fromordinal(day)}").shuffle(names)
    unlike = {(content.quests[name].counts, bool(content.quests[name].tag)): name for name in names}
    chronicle.quests = dict.fromkeys(list(unlike.values())[: content.chronicle.quests], 0)
    chronicle.quest_days = [*chronicle.quest_days, day][-_DAYS_KEPT:]
    return bool(chronicle.quests)


def tags_of(content: Content, kinds: Collection[str]) -> set[str]:
    """Each `tag` of a quest that these monsters answer to."""
    return {"", *kinds, *(tag for kind in kinds for tag in content.monsters[kind].all_tags)}


def _moved_by(content: Content, chronicle: Chronicle, kinds: Sequence[str]) -> Iterator[tuple[str, Quest]]:
    """The unfinished ones that a wave of these monsters can count for."""
    tags = tags_of(content, kinds)
    for name, done in chronicle.quests.items():
        if (quest := content.quests.get(name)) and done < quest.count and quest.tag in tags:
            yield name, quest


def at_stake(
    content: Content, chronicle: Chronicle, kinds: Sequence[str], pay: float
) -> tuple[QuestTerms, ...]:
    budget = wave_budget(content, 1)
    return tuple(
        QuestTerms(
            name, quest.counts, round(budget.xp * quest.xp * pay), round(budget.gold * quest.gold * pay)
        )
        for name, quest in _moved_by(content, chronicle, kinds)
        if chronicle.quests[name] + 1 == quest.count
    )


def advance(
    content: Content, chronicle: Chronicle, kinds: Sequence[str], done: Collection[Counted]
) -> list[Quest]:
    """Returns those that it finished."""
    moved = [(name, quest) for name, quest in _moved_by(content, chronicle, kinds) if quest.counts in done]
    for name, _ in moved:
        chronicle.quests[name] += 1
    return [quest for name, quest in moved if chronicle.quests[name] == quest.count]


def news(content: Content, chronicle: Chronicle) -> tuple[QuestNews, ...]:
    known = (
        (content.quests[name], done) for name, done in chronicle.quests.items() if name in content.quests
    )
    return tuple(QuestNews(quest.does, min(done, quest.count), quest.count) for quest, done in known)

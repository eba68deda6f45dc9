"""What the tests of regions, specs and the chronicle share."""

from app.rules.profile import xp_for
from app.store.tables import outbox
from tests.support.arena import built_in
from tests.support.books import rows

CONTENT = built_in().content
DAY = 86_400


def at_level(level):
    return xp_for(CONTENT.levels, level)


def held(town):
    """Why the audit held any period."""
    return [row.reason for row in town.wait(rows(town.rig.database, outbox)) if row.state != "paid"]


def monsters(town, kind):
    return [it for it in town.battle.referee.combat.fighters.values() if it.kind == kind and it.hp]


def next_stream(town, days=1):
    town.rig.began_at += days * DAY


def firsts(town, kind):
    return [note["id"] for note in town.noted("first_seen") if note["kind"] == kind]

"""A town's chronicle as the API's model. It is read from the store, so it needs no running battle."""

import time
from collections.abc import Callable

from app.master.chronicle import quests
from app.master.runner import wall_calendar
from app.master.sieges.elites import bounty_on
from app.rules.chronicle import rooms
from app.rules.chronicle.calendar import SeasonNow, season_at
from app.rules.chronicle.nemesis import waiting_nemesis
from app.rules.chronicle.record import Chronicle
from app.rules.content import Content
from app.rules.descriptions import of_monster
from app.rules.regions import line_up
from app.rules.sieges.record import highest_peril
from app.rules.viewer import Viewer
from app.store.database import Store
from app.store.queries import scores
from extension_api import progress_models as models

_LISTED = 20
# The store does not know the blocklist.
_SPARE = 10


async def chronicle_of(
    store: Store,
    channel: str,
    content: Content,
    bars: Callable[[Viewer], bool],
    calendar: Callable[[], float] = wall_calendar,
) -> models.Chronicle:
    """Raises StoreError."""
    season = season_at(content, calendar())
    ladder = scores.ladder_of(season.number if season else 0)
    wanted = ladder, scores.DONORS, *scores.RECORDS
    town, donated, found = await store.run(scores.annals, channel, wanted, _LISTED + _SPARE, time.time())
    boards = {
        board: [
            models.Score(user_id=who.user_id, name=who.name, shown_name=who.shown_name, points=points)
            for who, points in rows
            if not bars(who)
        ]
        for board, rows in found.items()
    }
    chronicle, rules = town.chronicle, content.sieges
    rooms.add_donations(content, chronicle, donated)
    peril = highest_peril(rules, town.sieges, town.best_wave, len(content.perils)) if rules else 0
    affixes = [affix for name, affix in content.affixes.items() if chronicle.has_seen("affix", name)]
    return models.Chronicle(
        quests=[
            models.QuestInfo(does=it.does, done=it.done, needed=it.needed)
            for it in quests.news(content, chronicle)
        ],
        nemesis=_nemesis(content, chronicle),
        season=_season(content, season) if season else None,
        ladder=boards[ladder][:_LISTED],
        records={record: boards[record][0] for record in scores.RECORDS if boards[record]},
        sieges_won=town.sieges.won,
        highest_peril=peril,
        rooms=_rooms(content, chronicle),
        room_needs=rooms.still_needed(content, chronicle),
        material_worth=content.chronicle.material_worth,
        donors=boards[scores.DONORS][:_LISTED],
        regions=[_region(content, chronicle, name, peril) for name in line_up.in_order(content)],
        affixes=[models.AffixInfo(name=it.name, does=it.does, visual=it.visual) for it in affixes],
        affixes_in_all=len(content.affixes),
    )


def _nemesis(content: Content, chronicle: Chronicle) -> models.NemesisInfo | None:
    if not (nemesis := waiting_nemesis(content, chronicle)):
        return None
    sprite = content.monsters[nemesis.boss].sprite or nemesis.boss
    return models.NemesisInfo(
        name=nemesis.name, sprite=sprite, wave=nemesis.wave, bounty=bounty_on(content, nemesis)
    )


def _season(content: Content, now: SeasonNow) -> models.SeasonInfo:
    rule = content.seasons[now.id]
    return models.SeasonInfo(name=rule.name, does=rule.does, price=rule.price, **now._asdict())


def _rooms(content: Content, chronicle: Chronicle) -> list[models.RoomInfo]:
    shares = {rooms.under_way(content, chronicle): chronicle.room_share}
    return [
        models.RoomInfo(
            id=name, name=it.name, does=it.does, built=chronicle.rooms.get(name, 0), share=shares.get(name)
        )
        for name, it in content.rooms.items()
    ]


def _region(content: Content, chronicle: Chronicle, name: str, peril: int) -> models.RegionInfo:
    """Home lists the monsters that come everywhere. One that it lends to others is listed only there."""
    region, names = content.regions[name], line_up.natives(content, name)
    homes = {
        it: home for home in reversed(line_up.in_order(content)) for it in line_up.natives(content, home)
    }
    if name == line_up.home(content):
        names += [it for it in content.monsters if it not in homes]
    return models.RegionInfo(
        name=region.name,
        does=region.does,
        material=region.material,
        first_peril=region.first_peril,
        open=name in line_up.open_regions(content, peril),
        monsters=[_beast(content, chronicle, it) for it in names if homes.get(it, name) == name],
    )


def _beast(content: Content, chronicle: Chronicle, name: str) -> models.Beast:
    monster = content.monsters[name]
    beast = models.Beast(sprite=monster.sprite or name, boss=monster.boss)
    if chronicle.has_seen("boss" if monster.boss else "monster", name):
        beast.name, beast.does, beast.beaten = (
            monster.name,
            of_monster(content, monster),
            chronicle.beaten.get(name, 0),
        )
        beast.tags = [tag for tag in monster.all_tags if tag != "boss"]
    return beast

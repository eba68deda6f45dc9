"""Makes a show of what a wave's pay unlocked, and finds the headlines in it."""

from collections.abc import Iterator, Sequence

from app.master.battle import Battle
from app.master.chronicle.headlines import Lead
from app.protocol import Cheer, Told
from app.rules.advancement import specs
from app.rules.chronicle.content import Story
from app.rules.commands.samples import spoken
from app.rules.payout import Reward
from app.rules.profile import Profile, level_at
from app.store.queries.scores import RECORDS

_LEGENDARY = 5
# A crowd finds dozens at once.
_MOST_FINDS_TOLD = 2
_FEATS: dict[Story, str] = {"damage": "damage", "healing": "healing", "tanking": "taken"}


def cheer(battle: Battle, profile: Profile, reward: Reward) -> None:
    """After the usual cheers, so that the rarer news is what stays over the hero."""
    content, hero, announce = (
        battle.catalog.content,
        battle.roster.heroes.get(profile.user_id),
        battle.referee.announce,
    )
    if hero is None or reward.gains is None:
        return
    unit, mastered = hero.fighter.id, profile.progress.mastery.get(hero.fighter.kind, 0)
    rank = specs.rank_at(content.mastery, mastered)
    if rank.number and rank.xp < reward.xp:
        announce(Cheer(unit, "level", f"Mastery {rank.number}!"))
    for name in specs.opened(content, profile, level_at(content.levels, profile.xp - reward.xp))[:1]:
        if typed := battle.words.typed(f"spec {spoken(name)}"):
            announce(Cheer(unit, "level", f"New spec: {typed}"))
    if piece := content.pieces.get(reward.gains.piece):
        announce(Cheer(unit, "loot", piece.name, _LEGENDARY))


def tell_of_the_wave(battle: Battle, wave: int, rewards: Sequence[Reward]) -> None:
    content, heroes = battle.catalog.content, battle.roster.heroes
    leads = list(_leads([reward for reward in rewards if reward.user_id in heroes]))
    finds = [
        (it.user_id, content.pieces.get(it.gains.piece))
        for it in rewards
        if it.gains and it.user_id in heroes
    ]
    for user_id, piece in [(user_id, piece) for user_id, piece in finds if piece][:_MOST_FINDS_TOLD]:
        battle.referee.announce(
            Told(f"{heroes[user_id].profile.shown_name} found {piece.name}: {piece.does}", "good")
        )
        leads.append(Lead("piece", user_id, piece.name))
    battle.chronicler.headlines.tell(wave, leads)


def _leads(rewards: Sequence[Reward]) -> Iterator[Lead]:
    for reward in rewards:
        for record in reward.gains.records if reward.gains else ():
            yield Lead("record", reward.user_id, record, getattr(reward, RECORDS[record]))
    for story, field in _FEATS.items():
        figure, user_id = max(((getattr(it, field), it.user_id) for it in rewards), default=(0, ""))
        if figure:
            yield Lead(story, user_id, figure=figure)

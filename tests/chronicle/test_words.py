"""Help with what the screen names, and votes by name."""

from chat_bot.parsing.parser import Parser
from tests.support.chronicle import CONTENT


def test_help_explains_materials_kinds_of_monster_pieces_and_rooms(arena):
    starts = {
        "amber": "Sieges in Mirefen give amber. !forge uses it",
        "crystal": "Sieges in Frostpeak give crystal",
        "swarm": "Swarm: Rat, Goblin",
        "undead": "Undead: Skeleton Archer",
        "pieces": "Bosses drop named pieces",
        "relics": "A relic changes",
        "kennels": "Kennels: ",
    }
    for topic, start in starts.items():
        arena.join(topic)
        arena.chat(topic, f"!help {topic}")
        assert arena.told(topic)[-1].startswith(start)


def test_rooms_and_ladder_are_answered_on_screen_and_leave_other_bots_their_lines():
    parse = Parser(CONTENT).parse
    for line, meant in (("!rooms", "help rooms"), ("!ladder", "help season")):
        assert (parse(line).command.spelling(), parse(line).screen_only) == (meant, True)
    assert [parse(line).command for line in ("!room", "!ladder valorant")] == [None, None]


def test_a_region_or_a_relic_on_offer_is_picked_by_name(besiege):
    town = besiege(1, break_seconds=20)
    town.finish_wave()
    relic = CONTENT.relics[town.record.current.offer[1]].name
    town.chat("v0", f"!pick {relic}")
    town.chat("v0", "!pick mirefen")
    assert town.told("v0")[-2:] == [relic, "that is not on offer. Pick from 1 to 3"]
    town.record.current, town.record.regions_offered = None, ["peaks", "fen"]
    for line, votes in (("!pick mirefen", [0, 1]), ("!vote frostpeak", [1, 0])):
        town.chat("v0", line)
        assert [region.votes for region in town.battle.sieges.news().regions] == votes

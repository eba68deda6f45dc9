from random import Random
from typing import get_args

import pytest

from app.content.loader import load_catalog
from app.rules.commands import Command
from app.rules.inventory import wares
from chat_bot.parsing.grammar import verbs
from chat_bot.parsing.parser import Parsed, Parser
from chat_bot.parsing.vocabulary import Vocabulary

CONTENT = load_catalog().content
PARSER = Parser(CONTENT)
WARE = wares(CONTENT)[0]
CANONICAL = [
    *("join", "join priest", "leave", "class rogue", "skill 4", "use 1", "stance", "stance siege"),
    *("attack", "attack 7", "attack most-hp", "attack most-dmg", "attack least-hp", "attack nearest"),
    *("goto keep", "goto back", "goto l4", "goto 0 100", "goto 12.5 3"),
    *("auto 2 off", "auto 2 on", "equip 3", "equip auto off", f"buy {WARE}", f"buy {WARE} 2"),
    *("stats", "help", "why", "inv", "shop", "top", "me"),
    *("march c3", "patrol gate", "gather", "gather iron", "hold", "stop", "return", "build", "repair"),
    *("goto c3 then hold", "then gather wood", "attack 3 then goto 40 60 then patrol front"),
    *("pick", "pick 2", "vote", "vote tower", "overrule wall", "when", "when clear"),
    *("when hp<30 use 1", "when boss skill 4", "when gate<50 goto gate", "when keep<9 attack most-dmg"),
    *("spec", "spec monk", "forge", "forge armour", "donate", "donate 100", "donate wood", "donate 5 amber"),
    *("link abc234", "unlink"),
    *("look", "look hat", "look random", "look buy hat crown", "look hat none hair red skin tan", "wave"),
    *("keep pause", "keep resume", "keep hide", "keep show", "keep wave", "keep layout", "keep layout arena"),
    *("keep kick ada", "keep block ada_99", "keep unblock 42"),
]


def spelling(text, parser=PARSER):
    command = parser.parse(text).command
    return command and command.spelling()


def test_every_command_parses_to_its_own_spelling():
    assert [spelling(f"!{text}") for text in CANONICAL] == CANONICAL
    kinds = {type(PARSER.parse(f"!{text}").command) for text in CANONICAL}
    assert kinds == set(get_args(get_args(Command)[0]))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!Join RANGER", "join ranger"),
        ("  !  leave", "leave"),
        ("!use\t\u00a0 3", "use 3"),
        ("!use3", "use 3"),
        ("!attack#7", "attack 7"),
        ("!attack least hp", "attack least-hp"),
        ("!attack MOST_DMG", "attack most-dmg"),
        ("!attack least\u2013hp", "attack least-hp"),
        ("!attack closest", "attack nearest"),
        ("!goto B 2", "goto b2"),
        ("!goto (10%, 90%)", "goto 10 90"),
        ("!join [rogue]", "join rogue"),
        ("!use 1 \U000e0000", "use 1"),
        ("!goto front\u034f", "goto front"),
        ("\u200b!stats \u2800", "stats"),
        ("\uff01\uff55\uff53\uff45\u3000\uff12", "use 2"),
        ("!join!!!", "join"),
        ("!join HeyGuys first time here", "join"),
        ("!use 1 NotLikeThis", "use 1"),
        ("!join\u2694\ufe0f", "join"),
        ("!skill 2\U0001f44d\U0001f3fd", "skill 2"),
        ("@Ada, @Bob !goto keep", "goto keep"),
        (f"!buy 2 {WARE}s", f"buy {WARE} 2"),
        ("!Keep KICK @Ada_99, for spam", "keep kick ada_99"),
        ("!keep block @\u732b\u306d\u3053 \U000e0000", "keep block \u732b\u306d\u3053"),
        ("!keep block \ud55c\uae00", "keep block \ud55c\uae00"),
        (
            "!keep unblock \u0928\u092e\u0938\u094d\u0924\u0947",
            "keep unblock \u0928\u092e\u0938\u094d\u0924\u0947",
        ),
        ("!keep layout Strip", "keep layout strip"),
        ("!keep pause please", "keep pause"),
        ("Use 2", "use 2"),
        ("attack most dmg", "attack most-dmg"),
        ("attack #3 \U000e0000", "attack 3"),
        ("goto 5,95", "goto 5 95"),
    ],
)
def test_a_command_is_understood_as_people_and_clients_send_it(text, meant):
    assert spelling(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        *("", "!", "!!!", "! wow", "@Ada", "just say !leave"),
        *("!uptime", "!joinqueue", "!so @Ada", "!top10", "!shop2", "!use2fa"),
        *("join", "attack", "leave", "help", "class mage", "skill diff", "skill 9", "goto bed"),
        *("use 2 hands", "attack 3 times", "use 2?", "use? 2", "skill 1,", "@Ada use 1"),
        *("keep pause", "keep kick ada", "!keeper"),
    ],
)
def test_talk_and_other_bots_commands_get_no_reaction(text):
    assert PARSER.parse(text) == Parsed()


@pytest.mark.parametrize(
    "text",
    [
        *("!use 0", "!use 5", "!use -2", "!use 1.5", "!skill fire", "!skill " + "9" * 5000, "!use \u0663"),
        *("!goto", "!goto inf inf", "!goto 1e2 1", "!goto 50", "!goto 101 0", "!goto m1", "!goto a5"),
        *("!attack 0", "!attack most", "!class jester", "!auto 1", "!equip", "!buy", f"!buy {WARE} 0"),
        *(
            "!keep",
            "!keep going",
            "!keep kick",
            "!keep kick @",
            "!keep layout wide",
            "!keep block " + "a" * 51,
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_command_gets_a_hint_about_that_command(text):
    parsed = PARSER.parse(text)
    assert parsed.command is None and parsed.hint.startswith(f"try {text.split()[0]} ")


@pytest.mark.parametrize("prefix", ["?", "CK!", "$$", "@", "\u2694\ufe0f"])
def test_another_prefix_takes_the_place_of_the_default(prefix):
    parser = Parser(CONTENT, prefix)
    assert spelling(f"{prefix}join mage", parser) == "join mage"
    assert spelling("skill 1", parser) == "skill 1"
    assert parser.parse("!join") == Parsed()
    assert parser.parse(f"{prefix}use").hint.startswith(f"try {prefix}use")


def test_nothing_crashes_it_and_whatever_it_reads_can_be_typed_again():
    dice, words = Random(1), list(verbs(CONTENT, Vocabulary({}, ())))
    pieces = " ".join(CANONICAL).split() + list("!@#%,.-_([x") + ["", "1e9", "\ud800", "\x00", "\u00b2"]

    def piece():
        number, sign = f"{dice.uniform(0, 120):.{dice.randrange(6)}f}", chr(dice.randrange(0x20000))
        return dice.choice(["", " ", " ", " "]) + dice.choice([number, sign, *dice.sample(pieces, 3)])

    read = set()
    for _ in range(20_000):
        text = dice.choice(["!", "!", "", piece()]) + dice.choice(words)
        text += "".join(piece() for _ in range(dice.randrange(4)))
        parsed = PARSER.parse(text)
        assert not (parsed.command and parsed.hint), ascii(text)
        if parsed.command:
            # A dump leaves out the reason that may follow a name in "keep block".
            again = PARSER.parse(f"!{parsed.command.spelling()}").command
            assert again.model_dump() == parsed.command.model_dump(), ascii(text)
            read.add(parsed.command.spelling())
    assert len(read) > len(CANONICAL)

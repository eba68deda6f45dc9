"""What a key takes is worked out from its model, for messages and for controls alike."""

import pytest

from app.config import Settings
from app.key_mistakes import Mistake, MistakesError, checked
from app.key_shapes import shape_of
from app.rules.content import Content


def test_a_control_can_be_made_from_a_key():
    root = shape_of(Settings)
    fps = root.at(["overlay", "fps"])

    assert (fps.kind, fps.least, fps.most) == ("integer", 1, 240)
    assert root.at(["hosting", "chat", "ada", "replies"]).choices == ("off", "asked", "all")
    assert root.at(["overlay", "key"]).secret and root.at(["extension", "secrets", 0]).secret
    assert root.at(["overlay", "speed"]) is None


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("monsters.imp.scan_range", "a number above 0, up to 1000"),
        ("gear.ring.price", "a whole number from 0 up"),
        ("town.shed.tile", "[a whole number from 0 to 47, a whole number from 0 to 15]"),
        ("classes.bard.skills", "a list of up to 4 items in [square brackets], each text"),
        ("classes.bard.siege", "a table, whose keys are idle, attacking, cooldown, range, speed"),
        ("weapons.axe.cooldown_ms", "a whole number from 50 to 3600000"),
    ],
)
def test_the_words_follow_the_models_limits(key, words):
    assert shape_of(Content).at(key.split(".")).words == words


def test_values_from_a_form_get_a_cause_for_each_key():
    form = {"chat": {"prefix": ""}, "overlay": {"fps": 0}}

    with pytest.raises(MistakesError) as error:
        checked(Settings, form, form)

    assert list(error.value.mistakes) == [
        Mistake(("chat", "prefix"), "write text of 1 to 8 characters"),
        Mistake(("overlay", "fps"), "write a whole number from 1 to 240"),
    ]

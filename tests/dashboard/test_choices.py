"""Which setting wins, and what the dashboard may change."""

import json

import pytest

from app.config import Settings
from app.key_mistakes import MistakesError, dotted
from app.key_shapes import shape_of
from app.runtime.local.dashboard.login import PageLogin
from app.runtime.settings.choices import by_key, nested
from app.runtime.settings.form import changed_choices, labels
from app.runtime.settings.own_content import load_at_start
from app.runtime.settings.sources import CHOICES_FILE, SettingSources
from app.runtime.wiring import catalog_for
from app.toml_files import InputError
from chat_bot.twitch.auth import client_id
from tests.support.arena import built_in
from tests.support.pc import ROOT

# Each could lock a streamer out of the dashboard, or send their login elsewhere.
ONLY_IN_THE_FILE = {
    *("twitch.irc_url", "twitch.eventsub_url", "twitch.api_url", "twitch.auth_url"),
    *("server.host", "server.port", "server.redis_url", "server.database_url"),
    *(
        "content.folder",
        "overlay.sprites",
        "overlay.key",
        "orders.hooks",
        "hosting.chat",
        "hosting.other_platforms",
    ),
}


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(file="", choices=None, **flags):
        (tmp_path / "config.toml").write_text(file, encoding="utf-8")
        made = SettingSources(tmp_path / "data", None, flags)
        made.keep(choices or {})
        return made

    return make


def test_every_setting_has_a_control_or_a_reason_not_to():
    assert set(by_key(Settings())) - ONLY_IN_THE_FILE == set(labels().fields)
    for key, label in labels().fields.items():
        assert set(label.choices) == set(shape_of(Settings).at(key.split(".")).choices), key


def test_a_key_set_away_from_its_default_wins_and_says_by_what(sources, monkeypatch):
    monkeypatch.setenv("CHATKEEP_FIELD__CAP", "7")
    choices = {"chat.prefix": "#", "field.cap": 8, "waves.break_seconds": 9, "chat.replies": "all"}
    made = sources('[chat]\nprefix = "?"\nreplies = "asked"\n', choices, twitch={"channel": "keep"})

    settings = made.load()
    assert (settings.chat.prefix, settings.field.cap) == ("?", 7)
    assert (settings.waves.break_seconds, settings.chat.replies) == (9, "all")
    assert made.given().locks == {
        "chat.prefix": "config.toml",
        "field.cap": "the variable CHATKEEP_FIELD__CAP",
        "twitch.channel": "the flag --channel",
    }


def test_the_shipped_file_locks_nothing(sources):
    assert sources((ROOT / "config.toml").read_text(encoding="utf-8")).given().locks == {}


def test_a_file_in_the_data_folder_serves_when_the_program_has_none(sources, tmp_path):
    made = sources('[chat]\nprefix = "?"\n')
    (tmp_path / "config.toml").rename(tmp_path / "data/config.toml")
    assert made.load().chat.prefix == "?"


def test_a_newer_releases_choice_is_left_out_and_kept(sources):
    made, warnings = sources(choices={"chat.colour": "red", "chat.prefix": "?"}), []
    assert made.load(warnings.append).chat.prefix == "?"
    assert "chat.colour" in warnings[0]
    after, _ = changed_choices(made.given(), made.choices(), {"field": {"cap": 5}}, built_in())
    assert after == {"chat.colour": "red", "chat.prefix": "?", "field.cap": 5}


@pytest.mark.parametrize("text", ["{", "[]", "", "\x00"])
def test_damaged_choices_stop_nothing_and_are_set_aside(sources, text):
    made, warnings = sources(), []
    (made.data_dir / CHOICES_FILE).write_text(text, encoding="utf-8")
    assert (made.load(warnings.append), len(warnings)) == (Settings(), 1)
    made.keep({"field.cap": 5})
    assert (made.data_dir / f"damaged-{CHOICES_FILE}").read_text(encoding="utf-8") == text
    assert json.loads((made.data_dir / CHOICES_FILE).read_bytes()) == {"field.cap": 5}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"overlay": {"grid": "never", "scale": 9}}, "overlay.scale: write a number from 0.5 to 2"),
        ({"overlay": {"scale": True}}, "overlay.scale: write a number"),
        ({"overlay": {"sclae": 1}}, "did you mean scale?"),
        ({"overlay": {"layout": "auto"}}, 'overlay.layout: write "lane"'),
        ({"chat": {"prefix": ""}}, "chat.prefix: write text of 1 to 8 characters"),
        ({"chat": {"prefix": "/"}}, "Twitch keeps lines"),
        ({"chat": {"aliases": {"play": "jion"}}}, "chat.aliases"),
        ({"field": {"cap": 5}}, "field.cap: this is set by config.toml"),
        ({"twitch": {"auth_url": "http://127.0.0.1:1/"}}, "only in config.toml"),
        ({"obs": {"url": "http://a b"}}, "ws://127.0.0.1:4455"),
        ({"webhooks": {"a": {"url": "ftp://127.0.0.1"}}}, "starts with https://"),
        ({"webhooks": {"a": {"url": "http://127.0.0.1", "events": ["lot"]}}}, "did you mean loot?"),
        (
            {"triggers": [{"on": "cheer", "effect": "hael"}]},
            "triggers[1].effect: there is no such effect; did you mean heal?",
        ),
        ({"triggers": [{"on": "reward", "effect": "heal"}] * 2}, "another has the same title"),
        ({"triggers": {"on": "cheer"}}, "triggers: write a list"),
        ({"scale": 2}, "send a section of keys"),
        ({"nothing": {"at": None}}, "nothing.at"),
    ],
)
def test_a_mistake_is_named_in_plain_words(sources, changes, cause):
    made = sources("[field]\ncap = 50\n")
    with pytest.raises(MistakesError) as raised:
        changed_choices(made.given(), {}, changes, built_in())
    assert cause in "\n".join(f"{dotted(key)}: {why}" for key, why in raised.value.mistakes)


def test_a_shipped_client_id_serves_until_the_streamer_gives_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(client_id, "SHIPPED_FILE", tmp_path / "client-id.txt")
    assert not PageLogin(tmp_path).state(Settings()).has_client_id
    client_id.SHIPPED_FILE.write_text("shipped\r\n", encoding="utf-8-sig")
    assert PageLogin(tmp_path).state(Settings()).has_client_id
    assert client_id.client_id_for(Settings(), tmp_path) == "shipped"
    assert client_id.client_id_for(Settings(twitch={"client_id": "own"}), tmp_path) == "own"


def test_each_preset_can_be_chosen_and_difficulty_changes_the_size_of_a_wave(sources):
    given, sizes = sources().given(), {}
    for preset in labels().presets:
        settings = given.with_choices(changed_choices(given, {}, nested(preset.values), built_in())[0])
        sizes[settings.waves.difficulty] = catalog_for(settings).content.waves.points_per_defender
    assert sizes["gentle"] < sizes["normal"] == built_in().content.waves.points_per_defender < sizes["hard"]


def test_a_mistake_in_the_data_folders_content_does_not_keep_the_game_from_starting(tmp_path, caplog):
    (tmp_path / "content").mkdir()
    (tmp_path / "content/own.toml").write_text("[monsters.rat]\nhp = -1\n", encoding="utf-8")
    assert load_at_start(Settings(), tmp_path).catalog.hash == built_in().hash
    assert "monsters.rat.hp" in caplog.text
    with pytest.raises(InputError):
        load_at_start(Settings(content={"folder": str(tmp_path / "content")}), tmp_path)

import codecs
import re
import tomllib
from pathlib import Path

import pytest

from app.config import Settings, load_settings, typed_channel
from app.toml_files import InputError

SHIPPED = Path(__file__).parents[2] / "config.toml"


def written(text, name="config.toml"):
    file = Path(name)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def test_the_shipped_file_names_every_key_with_its_default():
    assert load_settings(SHIPPED) == Settings() == load_settings()
    named = {name: set(keys) for name, keys in tomllib.loads(SHIPPED.read_text(encoding="utf-8")).items()}
    assert named == {name: set(keys) for name, keys in Settings().model_dump(exclude={"triggers"}).items()}


def test_a_flag_beats_a_variable_which_beats_the_file(monkeypatch):
    written('[server]\nport = 1\nhost = "::1"')
    assert load_settings().server.port == 1
    other = written("[server]\nport = 2", "other.toml")
    assert (load_settings(other).server.port, load_settings(other).server.host) == (2, "127.0.0.1")
    monkeypatch.setenv("CHATKEEP_SERVER__PORT", "3")
    assert (load_settings().server.port, load_settings().server.host) == (3, "::1")
    assert load_settings(flags={"server": {"port": 4}}).server.port == 4


def test_variables_hold_lists_and_names_that_look_like_numbers(monkeypatch):
    monkeypatch.setenv("CHATKEEP_EXTENSION__SECRETS", '["b25l", "dHdv"]')
    monkeypatch.setenv("CHATKEEP_TWITCH__CHANNEL", "1234")
    monkeypatch.setenv("CHATKEEP_HOME", "not meant as a setting")
    settings = load_settings()
    assert [secret.get_secret_value() for secret in settings.extension.secrets] == ["b25l", "dHdv"]
    assert settings.twitch.channel == "1234" and "b25l" not in repr(settings)


@pytest.mark.parametrize(
    "typed", ["Ada_1", " #ada_1", "@Ada_1", "https://www.twitch.tv/Ada_1?x=1", "twitch.tv/popout/ada_1/chat"]
)
def test_a_channel_may_be_pasted_in_any_of_its_forms(typed):
    assert load_settings(flags={"twitch": {"channel": typed}}).twitch.channel == "ada_1"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_is_read_as_notepad_saves_it(mark, encoding, ending):
    written(mark + f'[chat]{ending}prefix = "¡"{ending}'.encode(encoding))
    assert load_settings().chat.prefix == "¡"


def test_the_content_folder_is_found_beside_the_file_that_names_it():
    file = written('[content]\nfolder = "mine"', "stream/config.toml")
    assert Path(load_settings(file).content.folder) == Path("stream/mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[twitch]\nchanel = "a"', "twitch.chanel: unknown key; did you mean channel"),
        ("[Overlay]", "did you mean overlay"),
        ("[twitch]\nchannel = ada", 'line 2.*Put text in "quotes"'),
        ("[twitch]\nchannel = \u201cada\u201d", "curly quotes"),
        ('[twitch]\nchannel = "two words"', "twitch.channel: write the name"),
        ('[content]\nfolder = "C:\\Users\\ada"', "Windows path"),
        ('[content]\nfolder = "D:\\new\\town"', "content.folder: .*Windows path"),
        ('[chat]\nprefix = "¡"'.encode("cp1252"), "line 2 is not UTF-8"),
        (codecs.BOM_UTF8 + b"[chat]\n\n\xa1", "line 3 is not UTF-8"),
        ("[chat]\nprefix".encode("utf-16")[:-1], "line 2 is not UTF-8"),
        ("[server]\nport = 70000", "server.port"),
        ("[server]\nport = true", "server.port: write a number"),
        ("[waves]\nbreak_seconds = nan", "waves.break_seconds"),
        ('[overlay]\nbackground = "green"', "overlay.background: .*#ff00ff"),
        ('[extension]\nsecrets = "hunter2"', "extension.secrets: write a list"),
        ('[extension]\nsecrets = ["hunter2"]', r"extension.secrets\[1\]: paste the secret"),
        ("[extension]\nsecrets = [hunter2]", "line 2"),
        ('[server]\nredis_url = "ada:hunter2@host"', "server.redis_url: .*redis://"),
    ],
)
def test_a_mistake_in_the_file_is_named_without_its_value(text, cause):
    written(text)
    with pytest.raises(InputError, match=f"^config.toml: .*{cause}") as error:
        load_settings()
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("variable", "cause"),
    [
        ("CHATKEEP_SERVER__PORT", "CHATKEEP_ variables: server.port"),
        ("CHATKEEP_EXTENSION__SECRETS", "CHATKEEP_ variables: .*list"),
        ("CHATKEEP_TWITCH_CHANNEL", "did you mean CHATKEEP_TWITCH__CHANNEL"),
        ("CHATKEEP_SEVRER__REDIS_URL", "did you mean CHATKEEP_SERVER__REDIS_URL"),
    ],
)
def test_a_mistake_in_a_variable_is_named_without_its_value(monkeypatch, variable, cause):
    monkeypatch.setenv(variable, "hunter2")
    with pytest.raises(InputError, match=cause) as error:
        load_settings()
    assert "hunter2" not in str(error.value)


def refusal(text):
    written(text)
    with pytest.raises(InputError) as error:
        load_settings()
    return str(error.value).removeprefix("config.toml: ")


def loaded(text):
    """The settings, and what was said about them."""
    written(text)
    warnings = []
    return load_settings(warn=warnings.append), "\n".join(warnings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "[waves]\nbreak_seconds = 12,5",
            "line 2: waves.break_seconds: write a number from 0 to 3600, in digits",
        ),
        (
            "[waves]\nbreak_seconds = 20s",
            "line 2: waves.break_seconds: write a number from 0 to 3600, in digits",
        ),
        ('[waves]\nbreak_seconds = "20s"', "waves.break_seconds: write a number from 0 to 3600"),
        ("[overlay]\nsound = True", "line 2: overlay.sound: write true or false, in lower case"),
        (
            "[overlay]\nlayout = arena",
            'line 2: overlay.layout: write "lane", "strip" or "arena". Put text in "quotes"',
        ),
        ('[overlay]\nlayout = "wide"', 'overlay.layout: write "lane", "strip" or "arena"'),
        ("[overlay]\nfps = 59.94", "overlay.fps: write a whole number from 1 to 240"),
        (
            '[chat]\nignore = [\n"a"\n"b"\n]',
            "line 4: chat.ignore: write a list in [square brackets], each a name",
        ),
        ('[chat]\nprefix = """!\n\n', "line 2: chat.prefix: write text of 1 to 8 characters"),
        ("[orders]\nhooks = [{}, { cancel = yes }]", "line 2: orders.hooks[2].cancel: write true or false"),
        ('[chat]\nprefix = "!"\nprefix = "?"\n', "line 3: chat.prefix: a key is set once"),
        ("[chat]\nbreak_seconds = 5", "chat.break_seconds: this key belongs under [waves]"),
        ('channel = "ada"', "channel: this key belongs under [twitch]"),
        ('[overlay]\nmove = "g"', "overlay.move: this key belongs under [overlay.keys]"),
        ("[field]\ncap = 1.000", "field.cap: this may mean 1 or 1000"),
        ('[field]\ncap = "1.000"', "field.cap: this may mean 1 or 1000"),
    ],
)
def test_a_mistake_says_which_key_it_is_and_what_that_takes(text, message):
    assert refusal(text).startswith(message)


def test_an_alias_in_another_script_is_told_to_take_quotes():
    assert "put the word in quotes" in refusal('[chat]\naliases = { играть = "join" }')


def test_a_secret_pasted_on_a_line_of_its_own_is_not_repeated_as_a_key():
    assert refusal("[extension]\naHVudGVyMg==") == "line 2: unknown key; choose from secrets"


def test_a_number_with_a_dot_keeps_its_value_where_it_can_mean_only_one_thing():
    settings, said = loaded("[overlay]\nfps = 60.000\nwidth = 1920.0\n[waves]\nbreak_seconds = 1.000")
    assert (settings.overlay.fps, settings.overlay.width, settings.waves.break_seconds) == (60, 1920, 1)
    assert not said


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("[server]\nport = " + "9" * 5000, "server.port: .*at most 100 digits"),
        ("[server]\nport = 0x" + "f" * 5000, "server.port: .*at most 100 digits"),
        ("[chat]\nignore = " + "[" * 5000 + "]" * 5000, "chat.ignore: .*at most 20 deep"),
        ("a = " + "{ a = " * 5000, "at most 20 deep"),
        ("a." * 500_000 + "a = 1", "at most 20 deep"),
        ("#" * 3_000_000, "at most 2 MB"),
        ("".join(f"key{number} = 1\n" for number in range(20_000)), "There are more mistakes after these.$"),
    ],
    ids=["digits", "hex", "lists", "tables", "dots", "size", "mistakes"],
)
def test_past_a_limit_the_limit_is_named(text, limit):
    assert re.search(limit, refusal(text))


def test_strings_and_comments_count_towards_no_limit():
    long = "[." * 50 + "9" * 200
    assert loaded(f"# {long}\n[twitch]\nclient_id = '{long}'")[0].twitch.client_id == long


def test_a_variable_nested_too_deep_is_refused(monkeypatch):
    monkeypatch.setenv("CHATKEEP_CHAT__IGNORE", "[" * 50_000)
    with pytest.raises(InputError, match="at most 20 deep"):
        load_settings()


@pytest.mark.parametrize("name", ["config.toml.txt", "config.toml.toml"])
def test_a_file_that_notepad_misnamed_is_refused_when_nothing_else_is_set(name):
    written('[twitch]\nchannel = "ada"', name)
    for file in (None, Path("config.toml")):
        with pytest.raises(InputError, match=f"^{name}: this file is not read. Rename it to config.toml"):
            load_settings(file)
    assert refusal(SHIPPED.read_bytes()).startswith(f"{name}: this file is not read")


def test_a_misnamed_copy_beside_a_file_in_use_is_only_mentioned():
    written('[twitch]\nchannel = "old"', "config.toml.txt")
    settings, said = loaded('[twitch]\nchannel = "ada"')
    assert settings.twitch.channel == "ada" and said.startswith("config.toml.txt: this file is not read")


@pytest.mark.parametrize(
    ("entries", "meant"),
    [
        ('"@Spammer"', ["spammer"]),
        ('"rude, spammer,"', ["rude", "spammer"]),
        ('"*rude*; https://twitch.tv/spammer"', ["rude", "spammer"]),
        ('"Blue Fox", "x", "невежа"', ["blue fox", "x", "невежа"]),
    ],
)
def test_the_blocklist_is_read_as_people_type_it(entries, meant):
    settings, said = loaded(f"[chat]\nname_blocklist = [{entries}]")
    assert (list(settings.chat.name_blocklist), said) == (meant, "")


@pytest.mark.parametrize("entry", ["r*de", "@ss", "@", ","])
def test_a_blocklist_entry_that_no_name_holds_is_mentioned_and_bars_nobody_else(entry):
    settings, said = loaded(f'[hosting.chat.ada]\nname_blocklist = ["{entry}"]')
    assert settings.for_hosted("ada").chat.name_blocklist == (entry,)
    assert said.startswith(f'config.toml: hosting.chat.ada.name_blocklist: "{entry}" is in no Twitch name')


def test_logins_to_ignore_may_share_an_item():
    assert loaded('[chat]\nignore = ["@OneBot, two_bot"]')[0].chat.ignore == ("onebot", "two_bot")


def test_a_prefix_that_twitch_keeps_for_itself_is_mentioned():
    assert "chat.prefix: Twitch keeps lines that start with /" in loaded('[chat]\nprefix = "/"')[1]


@pytest.mark.parametrize(
    "typed",
    [
        "https://dashboard.twitch.tv/u/Ada_1/stream-manager",
        "dashboard.twitch.tv/popout/u/ada_1/stream-manager/chat",
        "twitch.tv/ada_1/videos",
        "twitch.tv/moderator/ada_1",
        "twitch.tv/embed/ada_1/chat?parent=example",
        "https://player.twitch.tv/?parent=example&channel=ada_1&muted=true",
    ],
)
def test_any_address_that_names_a_channel_gives_it(typed):
    assert typed_channel(typed) == "ada_1"


@pytest.mark.parametrize(
    "page",
    [
        "twitch.tv/videos/123",
        "www.twitch.tv/directory/following",
        "twitch.tv/settings",
        "clips.twitch.tv/Abc",
    ],
)
def test_an_address_that_names_no_channel_is_refused(page):
    assert refusal(f'[twitch]\nchannel = "{page}"').startswith(
        "twitch.channel: this address names no channel"
    )

import codecs
import tomllib
from pathlib import Path

import pytest

from app.config import Settings, load_settings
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
    assert named == {name: set(keys) for name, keys in Settings().model_dump().items()}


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

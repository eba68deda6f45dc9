import asyncio
import socket
import sys

import pytest

from app.admin import doctor
from app.config import Settings
from app.rules.profile import Profile
from app.store.database import FILE_NAME
from app.store.maintenance.startup import open_store
from app.store.queries import players
from chat_bot.twitch.auth import tokens
from tests.store.test_database import from_the_future, overwritten
from tests.support.twitch import LoopbackTwitch

CHECK_WINDOW = doctor.check_window


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
async def twitch(monkeypatch):
    async with LoopbackTwitch() as twitch:
        for name, url in twitch.variables().items():
            monkeypatch.setenv(name, url)
        yield twitch


@pytest.fixture
def visit(chatkeep, twitch, data, monkeypatch):
    """Returns the exit code and all output. Opening a window is slow, so only its own tests do it."""
    monkeypatch.setattr(doctor, "check_window", lambda _: doctor.Finding("ok", ""))
    monkeypatch.setenv("CHATKEEP_SERVER__PORT", "0")

    async def run(**server):
        for key, value in server.items():
            monkeypatch.setenv(f"CHATKEEP_SERVER__{key.upper()}", str(value))
        code, out, err = await asyncio.to_thread(chatkeep, "doctor", "--data-dir", data)
        assert not any(secret in out + err for secret in ["hunter2", *twitch.oauth.secrets])
        assert "oauth2/token" not in "".join(twitch.requests)
        return code, out + err

    return run


def log_in(twitch, data, **options):
    grant = twitch.oauth.issue(twitch.bot_account, **options)
    login = tokens.Credentials(twitch.client_id, "2000", "keepbot", grant.access_token, grant.refresh_token)
    tokens.save_credentials(data, login)
    return login


async def test_a_fresh_pc_is_well_and_is_left_as_it_was(visit, twitch, data, display, monkeypatch):
    monkeypatch.setattr(doctor, "check_window", CHECK_WINDOW)
    monkeypatch.setenv("DISPLAY", display)
    code, out = await visit()
    assert code == 0 and "A window opens" in out and out.endswith("Nothing needs mending.\n")
    assert twitch.requests == [] and list(data.parent.iterdir()) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a process be given no screen")
async def test_bad_settings_and_no_screen_are_both_told(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "check_window", CHECK_WINDOW)
    monkeypatch.delenv("DISPLAY", raising=False)
    (tmp_path / "config.toml").write_text('[server]\nredis_ur = "hunter2"')
    code, out = await visit()
    assert code == 2 and "did you mean redis_url?" in out and "--headless" in out
    assert "To mend: Settings, OpenGL." in out


def test_a_driver_that_hangs_does_not_hang_the_doctor(monkeypatch):
    monkeypatch.setattr(doctor, "WINDOW_SECONDS", 0.001)
    verdict, text = doctor.check_window(Settings().overlay)
    assert verdict == "MEND" and "hung" in text


async def test_broken_content_is_named(visit, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "rats.toml").write_text("[monsters.rat]\nhpp = 1")
    (tmp_path / "config.toml").write_text('[content]\nfolder = "mine"')
    code, out = await visit()
    assert code == 2 and "rats.toml" in out and "To mend: Content." in out


async def test_a_busy_port_needs_mending_unless_the_game_is_running(visit, data):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, out = await visit(port=taken.getsockname()[1])
        assert code == 1 and "change server.port" in out
        with open_store(Settings(), data):
            code, out = await visit()
        assert code == 0 and "while Chatkeep is running" in out


@pytest.mark.parametrize(
    ("spoil", "advice"), [(overwritten, "chatkeep restore latest"), (from_the_future, "Update Chatkeep")]
)
async def test_a_bad_store_is_told_and_not_touched(visit, data, spoil, advice):
    for _ in range(2):
        with open_store(Settings(), data) as database:
            await database.run(players.enrol, "keep", Profile("1", "Ada", "mage"))
    assert "is sound. Players: 1" in (await visit())[1]
    spoil(data / FILE_NAME)
    before = (data / FILE_NAME).read_bytes()
    code, out = await visit()
    assert code == 1 and advice in out and (data / FILE_NAME).read_bytes() == before


async def test_a_data_folder_that_cannot_be_written_is_told(visit, data):
    data.touch()
    code, out = await visit()
    assert code == 1 and "--data-dir" in out


async def test_redis_and_the_database_are_checked_without_showing_a_password(visit, redis_server):
    assert (await visit(redis_url=redis_server.url))[0] == 0
    code, out = await visit(redis_url=redis_server.url.replace("//", "//ada:hunter2@"))
    assert code == 1 and "refuses the user name or password" in out
    redis_server.stop()
    code, out = await visit(database_url="nosuch://ada:hunter2@127.0.0.1/x")
    redis_server.start()
    assert code == 1 and "does not answer" in out and "To mend: Store, Redis." in out


async def test_a_login_is_validated_and_never_renewed(visit, twitch, data):
    login = log_in(twitch, data)
    code, out = await visit()
    assert code == 0 and "accepts the login of keepbot" in out
    twitch.oauth.expire_access_tokens()
    code, out = await visit()
    assert code == 0 and "needs renewing" in out and tokens.load_credentials(data) == login


async def test_a_login_that_cannot_work_says_what_to_do(visit, twitch, data):
    log_in(twitch, data, scopes=["user:read:chat"])
    code, out = await visit()
    assert code == 1 and "may not read and write chat" in out
    twitch.down = True
    code, out = await visit()
    assert code == 1 and "internet connection" in out
    (data / tokens.FILE_NAME).write_text("{hunter2")
    code, out = await visit()
    assert code == 1 and "cannot be read" in out and "chatkeep login" in out


async def test_an_alias_that_would_stop_the_game_is_found(visit, tmp_path):
    (tmp_path / "config.toml").write_text('[chat]\naliases = { play = "jion" }')
    code, out = await visit()
    assert code == 2 and "MEND  Settings  chat.aliases.play: there is no command called jion" in out


async def test_what_runs_and_cannot_be_meant_is_a_note(visit, tmp_path):
    (tmp_path / "config.toml").write_text('[chat]\nprefix = "/"\n[content]\nfolder = "mine"')
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "rat.toml").write_text('[monsters.rat]\nfaction = "wild"\nsprite = "mouse"')
    code, out = await visit()
    assert code == 0 and "note  Settings" in out and "note  Content" in out
    assert (
        "chat.prefix: Twitch keeps" in out and "monsters.rat.faction" in out and "rat has no picture" in out
    )

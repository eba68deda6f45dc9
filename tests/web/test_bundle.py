import posixpath
import re
import subprocess
import zipfile

import pytest

from extension_api import bundle
from extension_api.pages import VIEWS
from overlay.art.export import web_atlas
from tests.web.stage import CHATKEEP, HELPER, HERE

ORIGIN = "https://keep.example.com"


@pytest.fixture(scope="module")
def files():
    return bundle.extension_files(ORIGIN, web_atlas)


def build(folder, server, output):
    (folder / "config.toml").touch()
    arguments = [
        "--server",
        server,
        "--output",
        output,
        "--config",
        folder / "config.toml",
        "--data-dir",
        folder,
    ]
    command = [*CHATKEEP, "extension", "build", *arguments]
    return subprocess.run(command, cwd=HERE.parents[1], capture_output=True, encoding="utf-8", check=False)


def test_the_command_writes_the_zip_and_says_what_to_enter_on_twitch(tmp_path, files):
    built = build(tmp_path, "https://Keep.example.com:443/", tmp_path / "Jürgen/keep.zip")

    assert built.returncode == 0, built.stderr
    assert "URL Fetching Domains: https://keep.example.com, wss://keep.example.com\n" in built.stdout
    with zipfile.ZipFile(tmp_path / "Jürgen/keep.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files
    assert set(re.findall(r"\w+\.html", built.stdout)) == {name for name in files if name.endswith(".html")}


def test_a_plain_http_server_exits_2_and_writes_nothing(tmp_path):
    built = build(tmp_path, "http://keep.example.com", tmp_path / "keep.zip")

    assert (built.returncode, "https://" in built.stderr) == (2, True)
    assert not (tmp_path / "keep.zip").exists()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("keep.example.com", "whole address"),
        ("wss://keep.example.com", "whole address"),
        ('https://keep"><script>', "whole address"),
        ("https://keep.example.com:port", "not a valid address"),
        ("https://keep.example.com/play", "nothing after the host"),
        ("https://ada:hunter2@keep.example.com", "no name or password"),
        ("http://127.0.0.1.example.com", "must start with https://"),
    ],
)
def test_a_bad_address_is_named_but_not_repeated(typed, cause):
    with pytest.raises(bundle.BundleError, match=cause) as refusal:
        bundle.server_origin(typed)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "origin", ["http://localhost:8737", "http://[::1]:8737", "https://keep.example.com:8443"]
)
def test_loopback_http_and_other_ports_are_kept(origin):
    assert bundle.server_origin(f" {origin}/") == origin


def test_each_view_loads_twitchs_helper_first_and_has_no_inline_script(files):
    for view in VIEWS.values():
        scripts = re.findall(r"<script.*?</script>", files[view].decode(), re.DOTALL)
        sources = [re.fullmatch(r'<script [^>]*src="(.+)"></script>', tag)[1] for tag in scripts]
        assert sources[0] == HELPER
        assert f'data-server="{ORIGIN}"' in files[view].decode()


def test_the_zip_holds_the_scripts_that_the_views_use_and_no_others(files):
    used, waiting = set(), ["web/extension.js", "web/config.js"]
    while waiting:
        used.add(name := waiting.pop())
        for path in re.findall(r'from "(.+)";', files[name].decode()):
            waiting += {posixpath.normpath(posixpath.join(posixpath.dirname(name), path))} - used

    assert used == {name for name in files if name.endswith(".js")}
    assert not [name for name in used if re.search(rb"keydown|keyup|innerHTML|eval\(", files[name])]


def test_no_text_that_the_extension_shows_names_twitch(files):
    for name in (name for name in files if name.endswith((".js", ".html"))):
        code = re.sub(r"(?m)/\*.*?\*/|^\s*(//|/?\*).*|<script.*", "", files[name].decode())
        assert "Twitch" not in code.replace("window.Twitch", ""), name


def test_art_too_large_for_phones_is_refused():
    with pytest.raises(bundle.BundleError, match="smaller replacement sprites"):
        bundle.extension_files(ORIGIN, lambda: (bytes(bundle.MOBILE_LIMIT_BYTES), {}))

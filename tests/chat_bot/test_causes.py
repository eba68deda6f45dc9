"""Each outward connection uses the system's proxy, and says why it fails."""

import asyncio
import base64
import logging
import os
import socket
import ssl
import threading

import aiohttp
import pytest

from app.admin.doctor import check_login
from app.outward import cause_of_failure, client_session
from app.rules.viewer import Reply, Viewer
from chat_bot.twitch.auth.login import LoginError, login
from chat_bot.twitch.irc.hub import ChatHub
from overlay.link import MasterLink
from tests.e2e.test_certificates import make_certificate
from tests.support.proxy import LoopbackProxy
from tests.support.twitch import wait_until

FAR = "twitch.test"
PASSWORD = "hunter2#/@é"
ACCOUNT = f"ada:{PASSWORD}"


@pytest.fixture(autouse=True)
def closed_network(monkeypatch):
    """No name is looked up and no real proxy is used, so only the stand-in proxy leads to FAR."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "nothing.test")  # With any such variable, the system is not asked.


@pytest.fixture
async def proxy(monkeypatch, caplog):
    """It wants a password. Any test that uses it also fails if that reaches a log."""
    async with LoopbackProxy() as proxy:
        proxy.account = ACCOUNT
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://{ACCOUNT}@{proxy.address}")
        yield proxy
    logged = "\n".join(map(logging.Formatter().format, caplog.get_records("call")))
    assert "hunter2" not in logged and base64.b64encode(ACCOUNT.encode()).decode() not in logged


@pytest.fixture
async def secure_urls(twitch, tmp_path):
    """The loopback Twitch at FAR, with a certificate that nobody trusts."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*make_certificate(tmp_path, "stranger"))
    place = f"s://{FAR}:{await twitch.serve_securely(context)}"
    return {key: url.replace(f"://127.0.0.1:{twitch.port}", place) for key, url in twitch.urls().items()}


def far_urls(twitch):
    return {key: url.replace("127.0.0.1", FAR) for key, url in twitch.urls().items()}


async def first_warning(stream):
    await wait_until(lambda: stream.console(logging.WARNING))
    return stream.console(logging.WARNING)[0]


async def guest_says(stream, urls):
    stream.launch(**urls)
    return await first_warning(stream)


async def account_says(stream, urls):
    stream.log_in()
    return await guest_says(stream, urls)


async def eventsub_says(stream, urls):
    return await account_says(stream, {"eventsub_url": urls["eventsub_url"]})


async def helix_says(stream, urls):
    return await account_says(stream, {"api_url": urls["api_url"]})


async def login_says(stream, urls):
    with pytest.raises(LoginError) as caught:
        await login(stream.settings(client_id=stream.twitch.client_id, **urls), stream.data_dir, print)
    return str(caught.value)


async def hub_says(stream, urls):
    hub = ChatHub(stream.settings(**urls))
    hub.add(stream.twitch.channel, print, print, print)
    stream.task = asyncio.create_task(hub.run())
    return await first_warning(stream)


async def doctor_says(stream, urls):
    stream.log_in()
    return (await check_login(stream.settings(**urls), stream.data_dir)).text


async def link_says(stream, urls):
    link, errors = MasterLink(urls["eventsub_url"], "key", threading.Event(), drawn=False), []
    link.on_unlinked = errors.append
    link.start()
    try:
        await wait_until(lambda: errors)
    finally:
        await asyncio.to_thread(link.close)
    return cause_of_failure(errors[0])


every_connection = pytest.mark.parametrize(
    "says",
    [guest_says, account_says, eventsub_says, helix_says, login_says, hub_says, doctor_says, link_says],
)


@every_connection
async def test_an_untrusted_certificate_is_named_from_behind_the_proxy(stream, proxy, secure_urls, says):
    said = await says(stream, secure_urls)
    assert "certificate is not trusted (self" in said and "internet" not in said
    assert set(proxy.asked) == {("CONNECT", FAR)}


@every_connection
async def test_a_proxy_that_refuses_the_password_is_named(stream, proxy, secure_urls, says):
    proxy.account = "ada:another"
    said = await says(stream, secure_urls)
    assert f"The proxy at {proxy.address} refuses the user name or the password" in said
    assert "hunter2" not in said


async def test_login_reading_and_replying_all_work_through_the_proxy(stream, twitch, proxy):
    await stream.start(**far_urls(twitch))
    assert await stream.heard() == []
    await login(stream.settings(client_id=twitch.client_id, **far_urls(twitch)), stream.data_dir, print)
    await stream.told("as keepstreamer")
    stream.bot.reply(Reply(Viewer("42", "Ada"), "hello", asked=True))
    await wait_until(lambda: twitch.sent and not twitch.irc.readers())
    await twitch.say("42", "Ada", "!join")

    assert await stream.heard() == ["!join"]
    assert (await check_login(stream.settings(**far_urls(twitch)), stream.data_dir)).verdict == "ok"
    assert stream.console(logging.WARNING) == []


async def cause_for(url):
    with pytest.raises(aiohttp.ClientError) as caught:
        async with client_session(20) as session:
            await session.get(url, raise_for_status=True)
    return cause_of_failure(caught.value)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_this_pc_is_never_reached_through_the_proxy(twitch, proxy, host):
    assert "error 404" in await cause_for(f"http://{host}:{twitch.port}/nothing")
    assert proxy.asked == []


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"HTTPS_PROXY": "{}"}, "The proxy at {} wants a user name and a password"),
        ({"HTTPS_PROXY": "", "ALL_PROXY": "http://{}/"}, "The proxy at {} wants a user name"),
        ({"HTTPS_PROXY": "http://ada:hunter2%23%2F%40%C3%A9@{}"}, "certificate is not trusted"),
        ({"HTTPS_PROXY": "http://ada:hunter2@proxy.test:81"}, "The proxy at proxy.test:81 cannot be reached"),
        ({"HTTPS_PROXY": "socks5://ada:hunter2@{}"}, "not a web proxy"),
        ({"HTTPS_PROXY": "http://ada:hunter2"}, "not a web proxy"),
        ({"HTTPS_PROXY": ""}, "If your network needs a proxy, set HTTPS_PROXY"),
        ({"NO_PROXY": FAR}, f"The name {FAR} was not found"),
    ],
)
async def test_a_proxy_is_read_as_people_write_it(proxy, secure_urls, monkeypatch, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(proxy.address))
    said = await cause_for(secure_urls["auth_url"])
    assert cause.format(proxy.address) in said and "hunter2" not in said


async def test_a_proxy_that_forbids_the_way_or_has_stopped_is_named(twitch, proxy, secure_urls):
    proxy.refusal = 403
    assert f"did not let Chatkeep through to {FAR} (error 403)" in await cause_for(secure_urls["auth_url"])
    proxy.refusal = 407
    assert "refuses the user name" in await cause_for(far_urls(twitch)["auth_url"])
    proxy.stop()
    assert f"The proxy at {proxy.address} cannot be reached" in await cause_for(secure_urls["auth_url"])


async def test_an_answer_that_is_not_tls_is_named(twitch):
    assert "A secure connection could not be made" in await cause_for(f"https://127.0.0.1:{twitch.port}/")


async def test_a_sign_in_page_in_twitchs_place_is_named(stream, twitch):
    twitch.broken_paths["/irc"] = 200
    assert "Wi-Fi sign-in page" in await guest_says(stream, {})


async def test_causes_that_take_turns_are_each_told_once(stream, twitch):
    twitch.fail_next("/irc", 500, 429, 500, 429)
    await stream.start()
    assert len(stream.console(logging.WARNING)) == 2

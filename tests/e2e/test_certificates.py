"""Whom the game trusts is the system's decision, and it is asked at each connection."""

import asyncio
import shutil
import ssl
import subprocess

import pytest

from app.runtime.hosted.key_format import new_key


def make_certificate(folder, name):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    request = ["openssl", "req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    request += ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


@pytest.fixture
async def stranger(tmp_path):
    """A TLS server's address and certificate, and for each visitor whether it went on to ask anything."""
    certificate, key = make_certificate(tmp_path, "stranger")
    context, visits = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    context.load_cert_chain(certificate, key)

    async def visit(reader, writer):
        try:
            await writer.start_tls(context)
            visits.append((await reader.readline()).startswith(b"GET "))
        except OSError:
            visits.append(False)
        writer.close()

    async with await asyncio.start_server(visit, "127.0.0.1", 0) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}", certificate, visits


@pytest.mark.parametrize("process", ["the service, to chat", "the overlay, to its host"])
async def test_a_server_is_refused_until_the_system_trusts_it(chatkeep, stranger, tmp_path, process):
    address, certificate, visits = stranger
    system_store, _ = make_certificate(tmp_path, "system")
    hosted = ("overlay", "--server", f"https://{address}", "--key", new_key("keep"))
    arguments = ("run", "--channel", "keep") if "service" in process else hosted
    variables = {"SSL_CERT_FILE": str(system_store), "CHATKEEP_TWITCH__IRC_URL": f"wss://{address}"}

    async with chatkeep(*arguments, "--headless", **variables) as game:
        await game.until(lambda: visits)
        assert not any(visits)
        shutil.copy(certificate, system_store)
        await game.until(lambda: any(visits))

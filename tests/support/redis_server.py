"""A private redis-server that keeps nothing on disk."""

import subprocess

import pytest
import redis

from tests.support.ports import free_port
from tests.support.programs import require


class RedisServer:
    def __init__(self, folder):
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self._folder = folder

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, cwd=self._folder, stdout=subprocess.PIPE)
        if not any(b"Ready to accept connections" in line for line in self._process.stdout):
            pytest.fail(f"redis-server exited with status {self._process.wait()}")

    def stop(self):
        self._process.kill()
        self._process.communicate()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


@pytest.fixture
def redis_server(tmp_path_factory):
    require("redis-server")
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    server.start()
    yield server
    server.stop()

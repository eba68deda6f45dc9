"""A private PostgreSQL cluster on loopback."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psutil
import psycopg
import pytest

from tests.support.ports import free_port
from tests.support.programs import require

START_SECONDS = 60
SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "fsync": "off",  # A killed process loses nothing that the system has cached.
    "shared_buffers": "32MB",
    "max_connections": "200",
    "dynamic_shared_memory_type": "mmap",  # So that a kill leaves nothing in /dev/shm.
}


def program(name):
    """Debian keeps the server's programs off the PATH, in a folder for each version."""
    installed = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    return str(max(installed, key=lambda path: float(path.parts[-3]), default=name))


class Postgres:
    def __init__(self, folder):
        self._port = free_port()
        self.password = secrets.token_hex(8)
        self._home = Path(folder).resolve()
        self._home.mkdir(parents=True, exist_ok=True)
        self._log = self._home / "postgres.log"
        self._numbers = count(1)
        self._reused = None
        self._process = None
        self._as_owner = {}
        if os.name == "posix" and os.geteuid() == 0:
            self._hand_to_nobody()

    def _hand_to_nobody(self):
        """PostgreSQL refuses to run as root, and no other user can enter root's temporary folders."""
        import pwd

        nobody = pwd.getpwnam("nobody")
        self._removed_at_exit = tempfile.TemporaryDirectory(prefix="chatkeep-postgres-")
        self._home = Path(self._removed_at_exit.name)
        shutil.chown(self._home, nobody.pw_uid, nobody.pw_gid)
        self._as_owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def start(self):
        """Returns once it accepts connections. After a stop or a kill it has the same data and port."""
        if not (self._home / "cluster").exists():
            self._create_cluster()
        options = [f"--{name}={value}" for name, value in SETTINGS.items()]
        self._process = self._spawn("postgres", "-D", "cluster", "-p", str(self._port), *options)
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(psycopg.OperationalError):
                self._execute("SELECT 1")
                return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"PostgreSQL did not start:\n{self._log.read_text()[-2000:]}")

    def stop(self):
        if self._is_running():
            self._process.send_signal(signal.SIGINT)  # Does not wait for clients to leave.
            self._process.wait()

    def kill(self):
        if not self._is_running():
            return
        postmaster = psutil.Process(self._process.pid)
        postmaster.suspend()  # Or it could fork a child that the list lacks.
        family = [postmaster, *postmaster.children(recursive=True)]
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        # A child that still holds the shared memory would bar the next start.
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                while process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)

    def new_database(self):
        """The URL of an empty database."""
        name = f"chatkeep_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def emptied_database(self):
        """The same one each time, since emptying it is many times quicker than making another."""
        self._reused = self._reused or self.new_database()
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        with psycopg.connect(self._reused, autocommit=True) as connection:
            connection.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self._reused

    def _create_cluster(self):
        password_file = self._home / "password"
        password_file.write_text(self.password)
        password_file.chmod(0o644)
        options = ["--username=chatkeep", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        options += ["--encoding=UTF8", "--locale=C"]
        if b"--icu-locale" in subprocess.check_output([program("initdb"), "--help"]):
            # A host's database sorts text as a language does, and SQLite by bytes.
            options += ["--locale-provider=icu", "--icu-locale=en-US"]
        if self._spawn("initdb", "-D", "cluster", *options).wait():
            raise RuntimeError(f"initdb failed:\n{self._log.read_text()[-2000:]}")

    def _spawn(self, name, *arguments):
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [program(name), *arguments],
                cwd=self._home,
                env=os.environ | {"LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **self._as_owner,
            )

    def _is_running(self):
        return self._process is not None and self._process.poll() is None

    def _url(self, name):
        return f"postgresql://chatkeep:{self.password}@127.0.0.1:{self._port}/{name}"

    def _execute(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(statement)


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    require(program("initdb"))
    server = Postgres(tmp_path_factory.mktemp("postgres"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def postgres_url(postgres):
    return postgres.emptied_database()

"""The project's own tests, run by the package's Python on the package's copy of the game."""

import asyncio
import shutil

from deploy.windows.build import ROOT

SUITES = ("tests/store", "tests/chat_bot", "tests/api", "tests/cli/test_console_events.py")


async def the_tests(pc, launcher):
    folder = pc.drive / "suite"
    shutil.copytree(ROOT / "tests", folder / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "docs", folder / "docs")
    for name in ("pyproject.toml", "config.toml"):
        shutil.copy(ROOT / name, folder)
    libraries = shutil.copytree(pc.folder / "test-libraries", pc.drive / "test-libraries")
    openssl = shutil.copytree(pc.folder / "extras/Library", pc.drive / "openssl")  # It makes certificates.
    variables = pc.variables | {
        "WINEPATH": pc.path(openssl / "bin"),
        "OPENSSL_CONF": "NUL",
        "PYTHONPATH": pc.path(libraries),
        "PYTHONPYCACHEPREFIX": "C:\\bytecode",
        "NUMBA_CACHE_DIR": pc.path(pc.data / "Cache/kernels"),
    }
    python = pc.path(launcher.with_name("program") / "python.exe")
    command = ["wine", python, "-m", "pytest", *SUITES, "-q", "-rfEs", "--tb=short"]
    command += ["--basetemp", "C:\\Jürgen's files"]  # openssl writes only to paths that fit the code page.
    # Through a pipe, since Python under Wine cannot write its output to a file of Linux's.
    streams = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.STDOUT}
    pytest = await asyncio.create_subprocess_exec(*command, cwd=folder, env=variables, **streams)
    while printed := await pytest.stdout.read(4096):
        print(printed.decode(errors="replace"), end="", flush=True)
    assert await pytest.wait() == 0

"""Builds the Windows package and tries it under Wine. Exits 1 if a check fails. Linux only."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from deploy.windows import interpreter, libraries
from deploy.windows.build import ROOT, build

PROGRAMS = ("wine", "wineserver", "micromamba", "ld", "unshare", "ip", "Xvfb", "xdotool")
TEST_LIBRARIES = ("hypothesis", "pytest", "pytest-asyncio", "pytest-timeout")

parser = argparse.ArgumentParser(prog="python -m tests.tools.wine", description=__doc__)
parser.add_argument("--package", type=Path, help="a zip to try; default: build one")
parser.add_argument("--only", choices=["play", "tests"], help="default: both")
arguments = parser.parse_args()
if missing := [program for program in PROGRAMS if not shutil.which(program)]:
    parser.error(f"not installed: {', '.join(missing)}")
if arguments.package and not arguments.package.is_file():
    parser.error(f"--package: there is no file at {arguments.package}")

folder = Path(tempfile.mkdtemp(prefix="chatkeep-wine-"))
print(f"After a failure, the files stay in {folder}.", file=sys.stderr, flush=True)
package = arguments.package.resolve() if arguments.package else build(folder)
interpreter.fetch(["ucrt", "vc14_runtime", "openssl"], folder / "extras")
libraries.install(folder / "test-libraries", "--constraints", ROOT / "requirements-dev.txt", *TEST_LIBRARIES)

# From here there is only loopback, and every process ends with the checks.
apart = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
apart += ["--map-root-user"] if os.geteuid() else []
checks = [sys.executable, "-m", "tests.tools.wine.checks", folder, package, arguments.only or "both"]
if subprocess.call([*apart, *checks], cwd=ROOT, stdin=subprocess.DEVNULL):
    sys.exit(1)
shutil.rmtree(folder)

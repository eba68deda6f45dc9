"""Prints a one-line summary, or exits 1 with the broken promise. Linux only."""

import argparse
import asyncio
import importlib
import secrets
import shutil
import sys
import tempfile
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m tests.tools.faults", description=__doc__)
parser.add_argument("mode", choices=["one-pc", "hosted", "redemptions"])
parser.add_argument("--faults", type=int, default=100, help="default: 100")
parser.add_argument(
    "--seed", type=int, default=secrets.randbelow(10**6), help="picks the faults; default: random"
)
arguments = parser.parse_args()
if arguments.faults < 1:
    parser.error("--faults: give 1 or more")
if not shutil.which("redis-server"):
    parser.error("redis-server is not installed")

mode = importlib.import_module(f"tests.tools.faults.{arguments.mode.replace('-', '_')}")
folder = Path(tempfile.mkdtemp(prefix="chatkeep-faults-"))
print(f"Seed {arguments.seed}. After a failure, the files stay in {folder}.", file=sys.stderr, flush=True)
print(asyncio.run(mode.run(folder, arguments.faults, arguments.seed)))
shutil.rmtree(folder)

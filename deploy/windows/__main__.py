"""Builds the Windows package: a zip with its own Python. It needs micromamba and uv."""

import argparse
import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

from .build import ROOT, build

parser = argparse.ArgumentParser(prog="python -m deploy.windows", description=__doc__)
parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the zip's folder; default: dist")
arguments = parser.parse_args()
if not shutil.which("micromamba"):
    parser.error("micromamba is not installed")
if not importlib.util.find_spec("uv"):
    parser.error("uv is not installed in this Python: install requirements-dev.txt")

try:
    package = build(arguments.output)
except subprocess.CalledProcessError:
    sys.exit("The build failed. The lines above say why.")
print(f"{package} ({package.stat().st_size / 1e6:.0f} MB)")

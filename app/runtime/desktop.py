"""Open a file or a folder as a double click would."""

import sys
import webbrowser
from pathlib import Path


def show(path: Path) -> bool:
    path = path.resolve()
    # Windows finds no file at an address with an escaped letter, such as the ü of a user's name.
    return webbrowser.open(str(path) if sys.platform == "win32" else path.as_uri())

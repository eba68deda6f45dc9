"""The doctor's child process, since a bad graphics driver can take its process down with it.

It reads the overlay's settings from stdin, and prints its verdict as the last line.
"""

import json
import os
import sys

from app.config import OverlaySettings
from app.toml_files import InputError
from overlay.view.display.errors import NoDisplayError
from overlay.view.display.window import open_window


def main() -> None:
    verdict = {}
    try:
        open_window(OverlaySettings.model_validate_json(sys.stdin.buffer.read()))
    except NoDisplayError as error:
        verdict = {"graphics": str(error)}
    except InputError as error:
        verdict = {"sprites": str(error)}
    print("\n" + json.dumps(verdict), flush=True)
    os._exit(0)  # The window goes with the process.


if __name__ == "__main__":
    main()

"""Write a file whole."""

import os
import secrets
import time
from pathlib import Path

_RENAME_TRIES, _RENAME_PAUSE_SECONDS = 10, 0.1


def write_whole(path: Path, data: bytes, *, private: bool = True) -> None:
    """A crash or a power cut leaves the old file or the new. Raises OSError.

    Only its owner can read a private file.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, mode = path.with_name(f"{path.stem}.{secrets.token_hex(4)}.new"), 0o600 if private else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def rename(file: Path, to: Path) -> None:
    """It waits a moment, since on Windows a virus scanner holds a new file. Raises OSError."""
    for _ in range(_RENAME_TRIES):
        try:
            file.replace(to)
        except PermissionError:
            time.sleep(_RENAME_PAUSE_SECONDS)
        else:
            return
    file.replace(to)

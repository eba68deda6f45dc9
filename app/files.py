"""Write a file whole."""

import os
import tempfile
import time
from pathlib import Path

_RENAME_TRIES, _RENAME_PAUSE_SECONDS = 10, 0.1


def write_whole(path: Path, data: bytes) -> None:
    """A crash or a power cut leaves the old file or the new. Only its owner can read it. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f"{path.stem}.", suffix=".new")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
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

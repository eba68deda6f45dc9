"""Leave out what the game never loads. File Explorer takes its time over every file that it extracts."""

import shutil
from pathlib import Path

_LIBRARIES = "Lib/site-packages"
_UNUSED = (
    "**/__pycache__",
    *(f"DLLs/{name}" for name in ("_test*", "_ctypes_test.pyd", "_tkinter.pyd", "xxlimited*", "*.ico")),
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo", "venv")),
    *(f"{_LIBRARIES}/**/{name}" for name in ("tests", "*.pyi", "*.pxd", "*.pyx", "*.a", "*.lib")),
    # These name the machine that built the package.
    *(f"{_LIBRARIES}/{name}" for name in ("bin", "Scripts", "*/direct_url.json", "*/uv_cache.json")),
    *(f"{_LIBRARIES}/{name}" for name in (".lock", "*.dist-info/RECORD")),
    # FFmpeg for macOS, and the sample games with their art and fonts.
    *(f"{_LIBRARIES}/arcade/{name}" for name in ("lib", "examples", "resources/assets")),
    f"{_LIBRARIES}/arcade/resources/system/fonts",
)


def trim(python: Path) -> None:
    for pattern in _UNUSED:
        for path in list(python.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

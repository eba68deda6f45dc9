"""A Windows PC of our own: a Wine prefix, with what Wine 8 lacks."""

import os
import shutil
import subprocess
import zipfile

from tests.support.running import running

USER = "Jürgen Ж"
# pyglet asks XInput 1.4 for an ordinal that Wine lacks. The others print, open dialogs or offer downloads.
_SWITCHED_OFF = "xinput1_4,winealsa.drv,mscoree,mshtml,wbemprox,winedbg.exe,winemenubuilder.exe"
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


class Windows:
    def __init__(self, folder, display):
        self.folder, self.display = folder, display
        self.drive = folder / "prefix/drive_c"
        self.home = self.drive / "users" / USER
        self.data = self.home / "AppData/Local/Chatkeep"
        self._browser = folder / "bin/xdg-open"
        self.variables = {
            "PATH": f"{self._browser.parent}:{os.environ['PATH']}",
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "DISPLAY": display,
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": f"ucrtbase=n,b;{_SWITCHED_OFF}=",
        }

    def install(self, c_runtime):
        """`c_runtime` is Microsoft's ucrtbase.dll, which Windows has. What this starts is left running."""
        self._browser.parent.mkdir(exist_ok=True)
        self._browser.write_text('#!/bin/sh\nprintf "%s\\n" "$1" >> "$0.log"\n', encoding="utf-8")
        self._browser.chmod(0o755)
        for command in (["wineboot", "--init"], ["winecfg", "-v", "win10"]):
            self._set_up(*command)
        self._set_up("reg", "add", "HKCR\\.html", "/ve", "/d", "htmlfile", "/f")  # mshtml would.
        subprocess.run(["wineserver", "--wait"], env=self.variables, check=True)
        system, exports = self.drive / "windows/system32", self.folder / "forwarder.def"
        (system / "ucrtbase.dll").unlink()
        shutil.copy(c_runtime, system)
        exports.write_text(_FORWARDER, encoding="utf-8")
        link = ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", system / "bcryptprimitives.dll", exports]
        subprocess.run(link, check=True)
        # Or Wine's own services would start with a program, and hold its output open.
        subprocess.run(["wineserver", "--persistent"], env=self.variables, check=True)
        self._set_up("wineboot")
        # So would its desktop, which lasts only while some program has a window.
        subprocess.Popen(["wine", "notepad"], env=self.variables, stdout=subprocess.DEVNULL)
        self.window("Notepad")

    def _set_up(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(["wine", *command], env=self.variables, check=True, timeout=300, **quiet)

    def window(self, title):
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title]
        return int(subprocess.check_output(search, env=self.variables, timeout=120).split()[-1])

    def double_click(self, launcher, *arguments, **variables):
        """As File Explorer does, but with the console's text in `output`."""
        command = ["wine", "cmd", "/c", f".\\{launcher.name}", *arguments]
        return running(command, cwd=launcher.parent, env=self.variables | variables)

    def opened_in_browser(self):
        log = self._browser.with_suffix(".log")
        return log.read_text(encoding="utf-8").splitlines() if log.exists() else []

    def path(self, file):
        return "C:\\" + str(file.relative_to(self.drive)).replace("/", "\\")


def extract(package, folder):
    """Returns the launcher."""
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder)
    return folder / "Chatkeep/Chatkeep.cmd"

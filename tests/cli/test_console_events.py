"""What a Windows console tells the processes in it. `tests.tools.wine` runs these."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has console events")

CTRL_C, CTRL_BREAK, CLOSE = range(3)
# As Windows does: the handlers run on a new thread, and after a close their return ends the process.
PROGRAM = f"""
import ctypes, os, sys, threading, time
from app.runtime import signals

def deliver(event, kernel=ctypes.windll.kernel32):
    thread = kernel.CreateThread(None, 0, kernel.CtrlRoutine, event, 0, None)
    kernel.WaitForSingleObject(thread, 5000)
    if event == {CLOSE}:
        os._exit(9)

stop = threading.Event()
signals.stop_on(stop, ctrl_c=True)
threading.Thread(target=deliver, args=[int(sys.argv[1])], daemon=True).start()
while not stop.wait(0.1):
    pass
time.sleep(1)
print("saved")
"""


@pytest.mark.parametrize("event", [CTRL_C, CTRL_BREAK, CLOSE], ids=["Ctrl-C", "Ctrl-Break", "close"])
def test_each_way_to_stop_leaves_time_to_save(event):
    command = [sys.executable, "-c", PROGRAM, str(event)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=30, check=False)

    assert (result.returncode, result.stdout, result.stderr) == (0, "saved\n", "")

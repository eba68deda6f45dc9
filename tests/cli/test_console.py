import logging
import subprocess
import sys
import threading

from app.runtime import console

logger = logging.getLogger("app.test")
STUCK_FOR_EVER = """
import logging, threading
from app.runtime import console
with console.logging_to(lambda line: threading.Event().wait()):
    for number in range(5000):
        logging.warning("line %d", number)
"""


def test_lines_come_in_order_with_their_level_and_traceback():
    lines = []
    with console.logging_to(lines.append):
        logger.info("%s is here", "100%s")
        logger.error("Broken.", exc_info=ValueError("why"))
    assert lines == [(logging.INFO, "100%s is here"), (logging.ERROR, "Broken.\nValueError: why")]


def test_while_the_console_is_stalled_the_first_lines_wait_and_the_rest_are_dropped(capsys):
    lines, stalled, freed = [], threading.Event(), threading.Event()

    def write(line):
        stalled.set()
        freed.wait()
        lines.append(int(line[1]))

    with console.logging_to(write):
        logger.info("0")
        stalled.wait()
        for number in range(1, 3000):
            logger.info("%d", number)
        freed.set()
    assert lines == list(range(2001)) and not capsys.readouterr().err


def test_a_process_ends_though_its_console_never_takes_a_line():
    ended = subprocess.run(
        [sys.executable, "-c", STUCK_FOR_EVER], capture_output=True, timeout=60, check=False
    )
    assert (ended.returncode, ended.stderr) == (0, b"")

"""The real game, whose window's thread stops for a while in mid-fight. It pickles the scenes to a file."""

import pickle
import sys
import time
from pathlib import Path

from app.cli.main import main
from overlay.frame import Amount
from overlay.link import MasterLink

STALL_S = 10


def stall_once(file):
    scene, finished = MasterLink.scene, MasterLink.finished

    def stalling(link):
        before = scene(link)
        if not any(isinstance(cue, Amount) for cue in before.cues):
            return before
        began_s = time.perf_counter()
        time.sleep(STALL_S)
        after = scene(link)
        file.write_bytes(pickle.dumps((before, time.perf_counter() - began_s, after)))
        return after

    MasterLink.scene, MasterLink.finished = stalling, lambda link: file.exists() or finished(link)


if __name__ == "__main__":
    stall_once(Path(sys.argv.pop(1)))
    main()

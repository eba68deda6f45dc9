"""The cells of a streamer's new sprites, as this process's one window has them."""

import numpy as np
from numpy.typing import NDArray

# Filled as the window opens, before anything is drawn. A server's pages get theirs from `export`.
NEW_CELLS: dict[str, NDArray[np.float32]] = {}

"""The streamer's side: the simulation and its window."""

import app  # noqa: F401 (so that released import paths work, whichever package is imported first)

"""Chat in, commands out, and replies back."""

import app  # noqa: F401 (so that released import paths work, whichever package is imported first)

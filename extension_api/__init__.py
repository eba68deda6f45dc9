"""The HTTP API and the overlay's WebSocket."""

import app  # noqa: F401 (so that released import paths work, whichever package is imported first)

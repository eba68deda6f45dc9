"""A long stream on the fake clock: `python -m tests.tools.soak`."""

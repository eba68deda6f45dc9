"""Long runs, each started with `python -m tests.tools.NAME`."""

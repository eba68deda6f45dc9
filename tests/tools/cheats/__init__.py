"""Modified overlays, and what each gains: `python -m tests.tools.cheats`."""

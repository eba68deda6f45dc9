"""The speed yardsticks: `python -m tests.tools.benchmarks [SECTION ...]`."""

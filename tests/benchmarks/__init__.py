"""The speed yardsticks: `python -m tests.benchmarks [SECTION ...]`."""

"""The balance report: `python -m tests.tools.balance`."""

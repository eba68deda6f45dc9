"""The balance report: `python -m tests.balance`."""

"""The balance report for sieges: `python -m tests.tools.siege_balance`."""

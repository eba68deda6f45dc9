"""Kill real processes at random, then check the books. `python -m tests.tools.faults --help` says how."""

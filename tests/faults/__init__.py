"""Kill real processes at random, then check the books. `python -m tests.faults --help` says how."""

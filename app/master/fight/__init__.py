"""The parts of a battle. They do no I/O."""

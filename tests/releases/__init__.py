"""What each release promised, recorded from it, and the tests that hold today's code to that."""

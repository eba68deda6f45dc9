"""The whole game in one thread on a fake clock, and the viewers who play it."""

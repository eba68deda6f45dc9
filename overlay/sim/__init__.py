"""Positions, paths, targets and when to ask, over numpy arrays."""

"""Runs sieges for a battle: their course, the size of each wave, crises, elites, moves and the votes."""

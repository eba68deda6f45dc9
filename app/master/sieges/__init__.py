"""Runs sieges for a battle: their course, the size of each wave, crises and the vote on relics."""

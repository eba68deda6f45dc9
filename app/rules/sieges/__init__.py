"""Sieges, with their perils, crises and relics: the content's shape, and the pure rules."""

"""Saved battles: the format, and when one is written and resumed."""

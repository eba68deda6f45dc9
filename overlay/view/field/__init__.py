"""Painters of the field: ground, buildings, units and effects."""

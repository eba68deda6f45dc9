"""Regions, with their elites and what their monsters do: the content's shape, and the pure rules."""

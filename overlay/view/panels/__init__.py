"""Painters of the HUD: status, cards, hints, the feed and the minimap."""

"""Painters of the HUD's widgets, the feed and the minimap. What the HUD says is in `overlay.hud`."""

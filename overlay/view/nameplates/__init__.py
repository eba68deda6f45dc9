"""Names, numbers, health bars and bubbles over units."""

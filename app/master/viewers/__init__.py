"""Serving viewers: their commands, links, moderation and notices."""

"""Twitch's chat: what its two readers share."""

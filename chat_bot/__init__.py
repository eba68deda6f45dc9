"""Twitch chat in, commands out, and replies back."""

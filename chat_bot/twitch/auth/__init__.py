"""The Twitch login: getting, storing and renewing it."""

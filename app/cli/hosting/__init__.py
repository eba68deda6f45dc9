"""The commands of a hosted service, and their wiring."""

"""A line of chat in, a command out. It knows no platform."""

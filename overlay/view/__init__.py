"""The window. Only `renderer` and `screen` touch OpenGL; the rest prepares a frame as arrays."""

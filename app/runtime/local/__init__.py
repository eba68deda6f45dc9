"""One PC: the window, its supervised service process, and what they remember."""

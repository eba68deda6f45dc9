"""Released import paths and names, kept working by `released.toml`. Nothing imports this to use it."""

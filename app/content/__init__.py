"""The built-in content and its loader."""

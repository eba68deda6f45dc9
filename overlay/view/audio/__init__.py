"""Which cues are heard, and playing them."""

"""Code that only released callers still need, mostly thin wrappers over today's."""

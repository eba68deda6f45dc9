"""Queries, a module for each subject. Each runs in its caller's transaction."""

"""Looking after the store: lock, checks, backups, pruning, export and import."""

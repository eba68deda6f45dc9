"""The master server, its rules and its store."""

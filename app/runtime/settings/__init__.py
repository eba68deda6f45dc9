"""Settings as the dashboard sees them: where each comes from, what it may change, and when that applies."""

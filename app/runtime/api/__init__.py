"""The master as the HTTP API sees it, on one PC and hosted."""

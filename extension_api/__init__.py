"""The HTTP API and the overlay's WebSocket."""

"""The processes of a hosted service: server, worker and overlay."""

"""One channel's battle, and the host that joins it to viewers, the overlay and the store."""

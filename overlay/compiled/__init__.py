"""What turns the overlay's inner loops into machine code, with numba. Servers and workers never import it."""

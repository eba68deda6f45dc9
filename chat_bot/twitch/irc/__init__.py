"""Reading as a guest, over IRC: one channel, or many on shared connections."""

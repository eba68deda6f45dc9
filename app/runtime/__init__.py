"""Wiring: it joins the master to chat, the API and the overlay, for each way of running."""

"""The streamer's side: the simulation and its window."""

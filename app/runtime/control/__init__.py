"""What the streamer's dashboard and tools do to a battle, on one PC and hosted alike."""

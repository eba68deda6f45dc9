"""The streamer's mouse and keys, and what shows their selection."""

"""OBS, through obs-websocket 5: the connection, its scenes, and the game's source in it."""

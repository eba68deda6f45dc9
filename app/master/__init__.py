"""One battle per channel: referee, waves and roster."""

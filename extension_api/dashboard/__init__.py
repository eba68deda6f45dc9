"""The routes of the dashboard and of the streamer's own tools: what they take, answer, and stream."""

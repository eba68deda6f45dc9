"""A streamer's or an operator's one-off jobs: doctor, backup, forget, held waves, keys."""

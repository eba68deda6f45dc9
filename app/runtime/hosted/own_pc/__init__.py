"""What a hosted channel keeps on its streamer's PC: OBS, the webhooks and their secrets."""

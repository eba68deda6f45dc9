"""What Bits, channel points and the streamer's tools set off, and which of them sets off what."""

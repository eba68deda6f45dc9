class NoDisplayError(Exception):
    """This PC cannot show the window. The message says why, in plain words."""

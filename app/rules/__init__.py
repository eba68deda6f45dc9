"""Pure game rules. Time and chance arrive as arguments."""

"""The one palette, by the letter that stands for each colour in the grids."""

PALETTE = {
    "k": "#1a1423",  # ink, for outlines
    "K": "#3a3652",  # slate
    "d": "#5b5d78",  # dark stone
    "s": "#8a8ea4",  # stone
    "S": "#bcc2d0",  # light stone, steel
    "w": "#fafaf2",  # white
    "b": "#4d2f26",  # dark wood
    "n": "#80502f",  # wood
    "N": "#b9814a",  # tan
    "f": "#f2c09a",  # skin
    "F": "#c98a68",  # skin in shade
    "y": "#ffd95a",  # gold
    "o": "#f08a2c",  # orange
    "r": "#dc4040",  # red
    "R": "#86243a",  # dark red
    "l": "#b0e064",  # light green
    "g": "#5fae45",  # green
    "G": "#2f6b3c",  # dark green
    "c": "#8fe3f0",  # ice
    "u": "#4a8fe0",  # blue
    "U": "#2f4a94",  # dark blue
    "p": "#8b6cc9",  # violet
    "P": "#4d357f",  # dark violet
    "e": "#e6dcb8",  # bone
    "E": "#a39a7c",  # bone in shade
}
# Cloth is drawn in these greys, and multiplied by the hero's chat colour.
CLOTH = {"1": "#ffffff", "2": "#dcdcdc", "3": "#969696"}

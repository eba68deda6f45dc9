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
    "h": "#d9a441",  # hair
    "H": "#9c6b2a",  # hair in shade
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
# What the HUD and the pages call them.
COLOURS = {
    "ink": PALETTE["k"],
    "slate": PALETTE["K"],
    "stone": PALETTE["d"],
    "ash": PALETTE["s"],
    "steel": PALETTE["S"],
    "wood": PALETTE["n"],
    "bone": PALETTE["e"],
    "gold": PALETTE["y"],
    "orange": PALETTE["o"],
    "red": PALETTE["r"],
    "blood": PALETTE["R"],
    "lime": PALETTE["l"],
    "green": PALETTE["g"],
    "ice": PALETTE["c"],
    "blue": PALETTE["u"],
    "violet": PALETTE["p"],
    # Only for text.
    "white": "#ffffff",
    "salmon": "#ff8f85",
}
# Cloth is drawn in these greys, and multiplied by the hero's chat colour.
CLOTH = {"1": "#ffffff", "2": "#dcdcdc", "3": "#969696"}

_SKINS = (("#f2c09a", "#c98a68"), ("#d9a06b", "#a8703f"), ("#96603c", "#6b4028"))
_HAIRS = (("#d9a441", "#9c6b2a"), ("#f0f0e8", "#bcc2d0"), ("#d8602c", "#96391f"), ("#4d2f26", "#2e2028"))
# What a hero's user id chooses from.
COMPLEXIONS = tuple(dict(zip("fFhH", skin + hair, strict=True)) for skin in _SKINS for hair in _HAIRS)
# By tier, from 1: a light shade and a dark one.
RARITIES = (
    ("#e8ecf4", "#9aa2b8"),
    ("#b0f070", "#4fae45"),
    ("#6cc4ff", "#2f6fd8"),
    ("#c9a0ff", "#7d52d0"),
    ("#ffe066", "#f08a2c"),
)

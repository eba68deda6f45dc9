"""The measures and timings that the window and the pages both draw the HUD by."""

HINT_MS = 7000
BANNER_MS = 3500
PAUSED = "Paused"
SMALL_TEXT = 0.75
PANEL_HEIGHT = 28
CARD_WIDTH = 444  # before scaling, as is a row's height
CARD_ROW_HEIGHT = 24
CARD_SCALE = {"strip": 0.75, "arena": 1.0}
MOST_CARD_ROWS = {"strip": 4, "arena": 6}
ARENA_CARD_TOP = 170
# The name of each tone's colour, in `overlay.art.palette.COLOURS`.
TONES = {"plain": "white", "good": "lime", "bad": "salmon", "title": "gold", "note": "bone"}
BANNER_TONES = {"plain": "title", "good": "good", "bad": "bad"}

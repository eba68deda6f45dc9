"""The measures and timings that the window and the pages both draw the HUD by."""

HINT_MS = 7000
BANNER_MS = 3500
PAUSED = "Paused"
SMALL_TEXT = 0.75
PANEL_HEIGHT = 28
CARD_WIDTH = 444  # before scaling, as is a row's height
WIDE_CARD_WIDTH = 790
CLOSING_CARD_WIDTH = 540
CARD_ROW_HEIGHT = 24
CARD_SCALE = {"lane": 0.75, "strip": 0.75, "arena": 1.0}
MOST_CARD_ROWS = {"lane": 4, "strip": 4, "arena": 6}
ARENA_CARD_TOP = 170
# The name of each tone's colour, in `overlay.art.palette.COLOURS`.
TONES = {"plain": "white", "good": "lime", "bad": "salmon", "title": "gold", "note": "bone"}
BANNER_TONES = {"plain": "title", "good": "good", "bad": "bad"}

# The narrowest that scale and margins may leave a layout. Past that, the picture shrinks to fit.
LEAST_WIDTH = {"lane": 640, "strip": 850}
# Points to a pixel of the art, and the most walkers that each size suits. The last suits any number.
SPRITE_SIZES = {
    "lane": ((2.5, 12), (2, 62), (1.75, 110), (1.5, 220), (1.25, 700), (1, 0)),
    "strip": ((2.5, 20), (2, 54), (1.5, 320), (1, 0)),
    "arena": ((3, 32), (2.5, 54), (2, 300), (1.4, 800), (1, 0)),
}

LANE_HEIGHT = 144
LANE_FOOT = 3  # from the bottom edge to the nearest feet
LANE_SLANT = 72
LANE_CROWD_HEIGHT = 74  # from the nearest feet to the farthest heads
LANE_SPRITE_HEIGHT = 19  # in the art's pixels
LANE_TOWN_SIZE = 1.75  # points to a pixel of a building, whatever the zoom
# Walkers line up across the lane. Each takes this share of its width, unless all would fill more than that.
LANE_GAP, LANE_GAP_IN_A_WAVE = 0.5, 0.9
LANE_MOST_FILLED = 0.8
LANE_STAYS_PUT = 0.5
LANE_SIDES_APART = 2  # world units
LANE_MOST_NUDGE = (11, 12)  # how far across and down the field a walker may be drawn from where it stands
# The lane's camera. Lengths are world units.
LANE_HEROES_PER_ZOOM = 6
LANE_MOST_ZOOM = 2
LANE_MOST_FOLLOWED = 400  # heroes. More fill the whole field anyway
LANE_BEHIND = 7
LANE_AHEAD = 16
LANE_SLACK = 1.25  # it closes in once it shows this many times what it would
LANE_HOLD_S = 4
LANE_GLIDE_PER_S = (2, 16)  # at its slowest and its fastest

SPECTACLE_MS = 5000  # the longest that an effect's picture lasts
MOST_SPECTACLES = 3
LEAST_SPECTACLE_SIZE = 3  # points to a pixel of the art
SKY_HEIGHT = {"lane": 105, "strip": 105, "arena": 210}

AN_ARMY = 100  # heroes. From here on, the HUD shows the front line and who is winning

MOST_NAMES = {"lane": 60, "strip": 48, "arena": 60}
MOST_NAMES_IN_A_WAVE = {"lane": 16, "strip": 20, "arena": 40}  # more would hide the fight
MOST_NAMES_IN_A_THRONG = {"lane": 8, "strip": 8, "arena": 20}
MOST_TITLED = {"lane": 16, "strip": 16, "arena": 40}  # heroes; half as many in a wave
NAME_READ_MS = 1800  # nothing is read in less
NAME_TURN_MS = 3500  # a name stays this long while others wait
NAME_WAIT_MS = 3000  # after this long without a spot, it takes that of one that has had its turn
NAME_LONG_WAIT_MS = 9000  # and after this long, it may lie on fighters
SHELF_HEIGHT = 16
# For each shelf above the head, for sliding by its whole width, and for lying wholly on fighters.
SHELF_COSTS = (0.1, 0.3, 4)
SHELF_MOST_COST = 0.9  # of a new spot. It gives up one that has come to cost twice this

ANSWER_MS = 6000
ANSWER_LEAST_MS = 3200  # while others wait
MOST_ANSWERS = 3
MOST_ANSWERS_WAITING = 9
ANSWER_WIDTH = 380  # at most
ANSWER_HEADING = 15
ANSWER_LINE = 19

# In the arena's sky, measured from the keep's side.
BOARD_BOX = (6, 76, 250)  # left, top and width
BOARD_SCALE = 0.85
MESSAGE_BOX = (272, 76, 456)

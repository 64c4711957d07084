"""The largest campaign that the job takes on. Anything more is refused, quickly."""

FILE_BYTES = 50 * 1024 * 1024
UNPACKED_BYTES = 500 * 1024 * 1024
FILLED_ROWS = 100_000
FILLED_CELLS = 2_000_000
CELL_CHARACTERS = 4_000
"""In a cell that the job reads. Notes and people's own columns may be any length."""
PICTURE_BYTES = 50_000_000
PICTURE_PIXELS = 100_000_000
PINS = 500
PLAYERS = 500
TILES = 5_000
TURNS = 100
YEARS = range(2000, 2200)
RULE_ROWS = 500
"""On Settings, and on each of a rule set's own tabs, such as Terrain."""
REPLIES_A_RUN = 2_000
REPLY_CHARACTERS = 20_000
ROWS_A_REPLY = 100
ANSWERS_A_DAY = 20
"""To one player."""

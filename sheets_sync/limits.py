"""The largest campaign that the job takes on. Anything more is refused, quickly."""

FILE_BYTES = 50 * 1024 * 1024
UNPACKED_BYTES = 500 * 1024 * 1024
FILLED_ROWS = 100_000
PLAYERS = 500
TILES = 5_000
TURNS = 100

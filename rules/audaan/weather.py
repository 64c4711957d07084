"""A4, A5: the Roll, which spreads the Apocalypse and gives every other tile its effect."""

from collections.abc import Iterator

from rules.audaan.course import Course
from rules.audaan.state import Apocalypse, AudaanClosing, AudaanInputs, AudaanState, Effect, Weather
from rules.closing import TableDice
from rules.dice import Roll
from rules.events import Fact
from rules.hexagons import place
from rules.problems import Problem
from rules.rows import PlayerId, Tile
from rules.words import grouped

ENDANGERED = "In your games, all difficult terrain is dangerous."
STANDARD_EFFECTS = {
    "Eldritch Storm": "Any double on a psychic test passes it automatically, and brings Perils of "
    "the Warp as well.",
    "Lightning Strikes": "As each player's turn starts, lightning finds the other army's tallest "
    "unit: D3 hits at Strength 10, AP 4.",
    "Dust Clouds": "The whole game uses the Night Fighting rules.",
    "EM Disruption": "−1 Initiative and −2 Leadership for every vehicle, and for every other "
    "mechanical model that is not Troops (such as servitors, drones, Techmarines and Necrons). "
    "Each roll for Vehicle Damage adds one Crew Shaken result.",
    "Earthquake": "Roll a D6 as each player's turn starts. Every move in that turn is 1\" shorter "
    'on a 1–3, and 1" longer on a 4–6.',
    "Hurricane Winds": "Nothing can reduce the distance of a scatter. Against shooting, every unit "
    "gets a 6+ cover save.",
}
"""Each one's text by its name, from a roll of 1 to a roll of 6."""


class ApocalypseSpread(Fact):
    """The tiles that have just become Apocalyptic, with whether each was rolled at the table."""

    tiles: dict[Tile, bool]


def effects_table(inputs: AudaanInputs) -> dict[int, tuple[str, str]]:
    """Each face's name and text. A club's row with a standard name and no Text keeps that text."""
    table = dict(enumerate(STANDARD_EFFECTS.items(), 1))
    texts = {name.casefold(): text for name, text in STANDARD_EFFECTS.items()}
    for row in inputs.of(Effect):
        table[row.roll] = row.name, row.text or texts.get(row.name.casefold(), "")
    return table


def is_endangered(state: AudaanState, course: Course, player: PlayerId) -> bool:
    return not state.apocalyptic.isdisjoint(course.corners.tiles_at[state.position(player)])


def check_apocalypse_dice(state: AudaanState, inputs: AudaanInputs) -> Iterator[Problem]:
    spaceport = inputs.derived(Course).spaceport
    spared = {spaceport, *_lasting(state, inputs)}
    for row in (row for row in TableDice(inputs).rows if row.roll == "apocalypse"):
        for tile in row.dice:
            if tile in spared:
                why = "the spaceport" if tile == spaceport else "Apocalyptic already"
                message = f"{tile} is {why}, so it is passed over (A4)."
                remedy = "The next tile typed takes its place, or else one that is rolled for you."
                yield row.source.warning("dice", message, remedy)
            spared.add(str(tile))


def roll_weather(closing: AudaanClosing) -> None:
    _spread_apocalypse(closing)
    tiles = [tile for tile in closing.inputs.tiles if tile not in closing.state.apocalyptic]
    rolls = {tile: closing.roll("effect", tile) for tile in tiles}
    for face, alike in sorted(grouped(rolls, lambda tile: rolls[tile].faces[0]).items()):
        weather = Weather(face, *closing.inputs.derived(effects_table)[face], tuple(alike))
        closing.tell(weather, "A5", rolls=map(rolls.__getitem__, alike))


def _lasting(state: AudaanState, inputs: AudaanInputs) -> frozenset[Tile]:
    return state.apocalyptic if inputs.settings.apocalypse_lasts == "campaign" else frozenset()


def _spread_apocalypse(closing: AudaanClosing) -> None:
    state, inputs, dice = closing.state, closing.inputs, closing.dice
    lasting, spaceport = _lasting(state, inputs), inputs.derived(Course).spaceport
    left = [tile for tile in inputs.tiles if tile != spaceport and tile not in lasting]
    typed = closing.table.waiting("apocalypse")
    struck: dict[Tile, bool] = {}
    rolls: list[Roll] = []
    while left and len(struck) < inputs.settings.apocalyptic_tiles_per_turn:
        if not typed:
            rolls.append(dice.roll(state.turn, "apocalypse", len(rolls), sides=len(left)))
            struck[left.pop(rolls[-1].total - 1)] = False
        elif (tile := typed.popleft()) in left:
            left.remove(tile)
            struck[tile] = True
    outcome = Apocalypse(tuple(sorted({*lasting, *struck}, key=place)))
    closing.tell(ApocalypseSpread(struck) if struck else None, "A4", (), outcome, rolls)

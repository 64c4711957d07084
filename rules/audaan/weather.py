"""A4, A5: the Roll, which spreads the Apocalypse and gives every other tile its effect."""

from collections.abc import Iterator

from rules.audaan.course import Course
from rules.audaan.inputs import AudaanInputs, Effect
from rules.audaan.state import Apocalypse, AudaanClosing, AudaanState, Weather
from rules.closing import TableDice
from rules.dice import Roll
from rules.events import Fact
from rules.hexagons import place
from rules.problems import Problem
from rules.rows import PlayerId, Tile

ENDANGERED = "In your games, all difficult terrain is dangerous."
STANDARD_EFFECTS = (
    Effect(
        roll=1,
        name="Eldritch Storm",
        text="Any double on a psychic test passes it automatically, and brings Perils of the Warp "
        "as well.",
    ),
    Effect(
        roll=2,
        name="Lightning Strikes",
        text="As each player's turn starts, lightning finds the other army's tallest unit: D3 hits "
        "at Strength 10, AP 4.",
    ),
    Effect(roll=3, name="Dust Clouds", text="The whole game uses the Night Fighting rules."),
    Effect(
        roll=4,
        name="EM Disruption",
        text="−1 Initiative and −2 Leadership for every vehicle, and for every other mechanical "
        "model that is not Troops (such as servitors, drones, Techmarines and Necrons). Each roll "
        "for Vehicle Damage adds one Crew Shaken result.",
    ),
    Effect(
        roll=5,
        name="Earthquake",
        text="Roll a D6 as each player's turn starts. Every move in that turn is 1\" shorter on "
        'a 1–3, and 1" longer on a 4–6.',
    ),
    Effect(
        roll=6,
        name="Hurricane Winds",
        text="Nothing can reduce the distance of a scatter. Against shooting, every unit gets a "
        "6+ cover save.",
    ),
)


class ApocalypseSpread(Fact):
    """The tiles that have just become Apocalyptic, with whether each was rolled at the table."""

    tiles: dict[Tile, bool]


def effects_table(inputs: AudaanInputs) -> dict[int, Effect]:
    """The effect of each face. A club's row with a standard name and no Text keeps that text."""
    table = {effect.roll: effect for effect in STANDARD_EFFECTS}
    texts = {effect.name.casefold(): effect.text for effect in STANDARD_EFFECTS}
    for row in inputs.of(Effect):
        text = row.text or texts.get(row.name.casefold(), "")
        table[row.roll] = Effect(roll=row.roll, name=row.name, text=text)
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
                yield row.source.warning(
                    "dice",
                    f"{tile} is {why}, so it is passed over (A4).",
                    "The next tile typed takes its place, or else one that is rolled for you.",
                )
            spared.add(str(tile))


def roll_weather(closing: AudaanClosing) -> None:
    _spread_apocalypse(closing)
    state, inputs = closing.state, closing.inputs
    by_face: dict[int, dict[Tile, Roll]] = {}
    for tile in inputs.tiles:
        if tile not in state.apocalyptic:
            roll = closing.roll("effect", tile)
            by_face.setdefault(roll.faces[0], {})[tile] = roll
    effects = inputs.derived(effects_table)
    for face, rolls in sorted(by_face.items()):
        effect = effects[face]
        weather = Weather(face, effect.name, effect.text, tuple(rolls))
        closing.tell(weather, "A5", rolls=rolls.values())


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

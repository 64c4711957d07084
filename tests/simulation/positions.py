"""Small positions whose true chances can be worked out by hand."""

import json

from tests.club import Club

RESULTS = "Turn | Player | Opponent | Winner | Game"


def duel(path, *settings):
    """Joura: Ann and Eve have one plain tile each, and one game to play."""
    return Club(
        path / "duel.xlsx",
        {
            "Settings": "\n".join(
                ["Setting | Value", "Rules | Joura", "Turns | 1", "Games per turn | 1", *settings]
            ),
            "Players": "Player | Side \n Ann | North \n Eve | South",
            "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve",
            "Results": f"{RESULTS} | Dice",
        },
    )


def last_dash(path, *settings, **corners):
    """Au'daan: one turn, begun on these corners. 27 is one edge from 41, on the spaceport."""
    moves = [f"0 | {player} | move to | {corner}" for player, corner in corners.items()]
    calm = ["Rules | Au'daan", "Turns | 1", "Apocalyptic tiles per turn | 0"]
    return Club(
        path / "dash.xlsx",
        {
            "Settings": "\n".join(["Setting | Value", *calm, *settings]),
            "Players": "\n".join(["Player | Start", *corners]),
            "Results": RESULTS,
            "Orders": "Turn | Player | Route",
            "Adjustments": "\n".join(["Turn | Player | Change | Value", *moves]),
        },
    )


def simulate(club, *flags, runs=20, seed=1):
    result = club.call("simulate", "--json", "--runs", runs, "--seed", seed, *flags)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def is_near(figure, truth):
    """Within three standard errors."""
    return abs(figure["chance"] - truth) < 3 * (truth * (1 - truth) / figure["out_of"]) ** 0.5

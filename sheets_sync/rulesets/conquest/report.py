"""Conquest's keys of the JSON."""

from typing import Any

from rules.conquest.earnings import stocks_given
from rules.conquest.inputs import ConquestInputs
from rules.conquest.state import ConquestState
from rules.conquest.tallies import leaders
from rules.conquest.terrain import Ground
from rules.conquest.turn import LIVE
from sheets_sync.rulesets.territory.report import pairing_report, territory_report


def report(state: ConquestState, inputs: ConquestInputs) -> dict[str, Any]:
    roster, name = inputs.roster, inputs.roster.name
    players, stocks = roster.in_order(state.seated), stocks_given(inputs)
    places = {player: place for place, player in enumerate(players)}
    active = roster.active(state, state.turn) if state.is_running else []
    sites = Ground(state, inputs).sites
    return territory_report(state, inputs, LIVE) | {
        "pairings": [pairing_report(p, inputs) | {"stake": p.stake} for p in state.pairings],
        "conquests": [
            {
                "turn": attempt.turn,
                "player": name(attempt.player),
                "tile": attempt.tile,
                "from": attempt.holder and name(attempt.holder),
                "cost": attempt.cost,
                "dice": attempt.dice,
                "modifier": attempt.modifier,
                "needs": attempt.needs,
                "captured": attempt.captured,
            }
            for attempt in state.conquests
        ],
        "features": {tile: site.features for tile, site in sites.items()},
        "stocks": {name(p): {stock: state.stock(p, stock) for stock in stocks} for p in players},
        "army_points": {name(p): state.army_points[p] for p in active if p in state.army_points},
        "table_rolls": [
            {
                "turn": roll.turn,
                "table": roll.table,
                "players": [name(player) for player in roll.players],
                "tile": roll.tile,
                "dice": roll.dice,
                "name": roll.name or None,
            }
            for roll in state.table_rolls
        ],
        "awards": {each.title: roster.names(each.players) for each in leaders(state, inputs)},
        "banners": [
            {"player": name(b.player), "number": b.number, "tile": b.tile, "fortified": b.fortified}
            for b in sorted(state.banners.values(), key=lambda b: (places[b.player], b.number))
        ],
    }

"""Conquest's map: that of any campaign for territory, with what has been built, and banners."""

from rules.conquest.inputs import ConquestInputs, ConquestReport, Terrain
from rules.conquest.state import ConquestState
from rules.conquest.terrain import Ground
from rules.conquest.turn import LIVE
from sheets_sync.drawing.scene import Flag, Scene, Stake
from sheets_sync.rulesets.territory.map import holders_of, land_scene


def scene_of(state: ConquestState, inputs: ConquestInputs) -> Scene:
    """Stakes that players have named on Results are shown with those of the pairings."""
    scene, sites = land_scene(state, inputs, LIVE), Ground(state, inputs).sites
    for tile, look in scene.tiles.items():
        scene.tiles[tile] = look._replace(features=sites[tile].features)
    scene.icons = {row.feature: row.icon for row in inputs.of(Terrain) if row.icon}
    holders = holders_of(state, inputs.roster)
    scene.banners = [
        Flag(holders[player], number, tile, came_from if state.is_running else None, fortified)
        for player, number, tile, fortified, came_from in sorted(state.banners.values())
    ]
    if state.is_running and not state.method.has_banners:
        typed = {
            row.stake: Stake(row.stake, tuple(holders[p] for p in row.players if p in holders))
            for row in inputs.of(ConquestReport)
            if row.stake and row.turn == state.turn
        }
        paired = {stake.tile: stake for stake in scene.stakes}
        scene.stakes = list((typed | paired).values())
    return scene

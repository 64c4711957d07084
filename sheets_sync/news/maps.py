"""A campaign's map, as it stands or as it stood after an earlier turn."""

from collections.abc import Iterator
from dataclasses import replace

from rules.events import State
from sheets_sync.books import own_tabs
from sheets_sync.books.grid import Page
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.layout import new_page
from sheets_sync.drawing.map.cells import draw_map
from sheets_sync.drawing.scene import Scene


def scene_now(campaign: Campaign) -> Scene:
    """The map as it stands.

    Before set-up, it is the board as typed, with any picks of a live draft.
    """
    return _scene(campaign, campaign.review.state_shown, campaign.stage)


def scenes_by_turn(campaign: Campaign, first_turn: int = 0) -> Iterator[Scene]:
    """The map after each closed turn from this one on, with today's names and colours."""
    state = campaign.history.state_before(first_turn)
    for closed in campaign.history.closings[first_turn:]:
        turn = closed.entry.turn
        state.apply(closed.events).apply(campaign.history.interim_events(turn + 1))
        yield _scene(campaign, state, f"after turn {turn}" if turn else "the start")


def map_page(campaign: Campaign) -> Page:
    scene = scene_now(campaign)
    page = new_page(campaign.own_tabs.titles[own_tabs.MAP], f"{scene.title}: {scene.subtitle}")
    draw_map(scene, page, own_tabs.FIRST_FREE_ROW + 1)
    return page


def map_warning(campaign: Campaign) -> str | None:
    """Says what the map's picture cannot show, for want of a pin or a font, and how to mend it."""
    from sheets_sync.drawing.map.picture.lettering import font_warning
    from sheets_sync.news.own_picture import OwnPicture

    roster, names = campaign.inputs.roster, [campaign.name]
    for player in roster:
        side = roster.side_name(player.side)
        names += [player.short_name or player.name, side if side != player.name else ""]
    for tile, row in campaign.inputs.tiles.items():
        names += [row.name or tile, *row.features]
    return " ".join(filter(None, (OwnPicture(campaign).warning(), font_warning(names)))) or None


def _scene(campaign: Campaign, state: State, stage: str) -> Scene:
    scene = campaign.ruleset.views(state, campaign.inputs.at(state.turn)).scene()
    subtitle = "the final map" if state.phase == "finished" else stage
    return replace(scene, title=campaign.name, subtitle=subtitle, has_winners=bool(state.winners))

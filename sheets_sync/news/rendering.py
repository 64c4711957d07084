"""A campaign drawn as tabs, as a workbook, as pictures and as its chronicle."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from sheets_sync.base.progress import progress
from sheets_sync.books.grid import Page
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.scene import Backdrop, Scene
from sheets_sync.news.maps import scene_now, scenes_by_turn
from sheets_sync.news.messages.mailing import Attachment
from sheets_sync.news.pages import record_page, view_pages

if TYPE_CHECKING:
    from sheets_sync.drawing.map.picture import PictureFile

_DRAWING = "Drawing the map"
_PIXELS_TO_SEND = 2_000_000
"""For a board that is mailed or posted. Only a very large one loses detail by this."""
_BYTES_TO_SEND, _BYTES_TO_A_LARGE_CLUB = 200_000, 155_000
_LARGE_CLUB = 50  # players
_PIXELS_IN_A_HISTORY = 60_000_000


class Rendering:
    """A campaign as tabs, workbook, pictures and chronicle.

    Each form is made when it is first wanted, once, for the workbook and for mail alike.
    """

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.has_drawn_picture = False

    @cached_property
    def views(self) -> list[Page]:
        return view_pages(self.campaign)

    @cached_property
    def record(self) -> Page:
        return record_page(self.campaign)

    @cached_property
    def players_copy(self) -> bytes:
        from sheets_sync.news.players_copy import players_copy

        return players_copy(self.campaign, [*self.views, self.record])

    @cached_property
    def workbook(self) -> bytes:
        return self.campaign.book.export([*self.views, self.record])

    def map_to_send(self, stem: str) -> Attachment:
        """The map, small enough to send to every player, under this name and its own ending."""
        return Attachment(f"{stem}.{self._picture.kind}", self._picture.data)

    def map_in_full(self, turn: int | None = None) -> bytes:
        """The map as it stands, or after a closed turn, as a PNG with all its detail."""
        from sheets_sync.drawing.map.picture import draw_picture

        campaign = self.campaign
        scene = scene_now(campaign) if turn is None else next(scenes_by_turn(campaign, turn))
        with progress(_DRAWING):
            return draw_picture(replace(scene, backdrop=self._backdrop))

    @cached_property
    def animation(self) -> bytes:
        """The map turn by turn, as a GIF."""
        from sheets_sync.drawing.map.picture import animate

        pictures = [picture.data for picture in self._pictures_by_turn]
        with progress("Making the maps move"):
            return animate(pictures)

    @cached_property
    def chronicle(self) -> bytes:
        """The whole campaign as one web page."""
        from sheets_sync.news.chronicle import write_chronicle

        return write_chronicle(self.campaign, self._pictures_by_turn)

    @cached_property
    def _backdrop(self) -> Backdrop | None:
        from sheets_sync.news.own_picture import OwnPicture

        return OwnPicture(self.campaign).backdrop()

    @cached_property
    def _picture(self) -> "PictureFile":
        self.has_drawn_picture = True
        with progress(_DRAWING):
            return self._drawn(scene_now(self.campaign), _PIXELS_TO_SEND)

    @cached_property
    def _pictures_by_turn(self) -> list["PictureFile"]:
        closings = len(self.campaign.history.closings)
        if not closings:
            return [self._picture]
        pixels, pictures = min(_PIXELS_TO_SEND, _PIXELS_IN_A_HISTORY // closings), []
        with progress("Drawing each turn's map", closings) as advance:
            for scene in scenes_by_turn(self.campaign):
                pictures.append(self._drawn(scene, pixels))
                advance(1)
        return pictures

    def _drawn(self, scene: Scene, most_pixels: int) -> "PictureFile":
        from sheets_sync.drawing.map.picture import draw_to_send

        is_large = len(self.campaign.state.seated) > _LARGE_CLUB
        most_bytes = _BYTES_TO_A_LARGE_CLUB if is_large else _BYTES_TO_SEND
        return draw_to_send(replace(scene, backdrop=self._backdrop), most_pixels, most_bytes)

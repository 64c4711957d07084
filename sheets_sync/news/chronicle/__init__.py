"""The chronicle: a campaign's keepsake, as one web page that needs no network and no scripts."""

from base64 import b64encode
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.map.picture import PictureFile
from sheets_sync.news.chronicle.chart import plotted
from sheets_sync.news.chronicle.honours import honours_of
from sheets_sync.news.maps import scene_now
from sheets_sync.news.story import stories_of


def write_chronicle(campaign: Campaign, pictures: Sequence[PictureFile]) -> bytes:
    """The chronicle as one HTML page.

    `pictures` has the map after each closing or, before set-up, the empty board.
    """
    stories = list(stories_of(campaign))
    chart = None
    if len(stories) > 1:
        chart = plotted(campaign.ruleset.chart(campaign.state, campaign.inputs))
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("chronicle.html").render(
        name=campaign.name,
        stage=campaign.stage,
        headline=scene_now(campaign).headline,
        is_finished=campaign.state.phase == "finished",
        stories=stories,
        pictures=[f"image/{kind};base64,{b64encode(data).decode()}" for data, kind in pictures],
        chart=chart,
        honours=honours_of(campaign) if chart else [],
    )
    return page.encode(errors="replace")

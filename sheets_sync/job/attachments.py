"""The files that go with a turn's mail: the map, the workbook and, at the end, the chronicle."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from sheets_sync.base.command_text import as_called, spell_out
from sheets_sync.books import own_tabs
from sheets_sync.books.xlsx.archive import packed_tight
from sheets_sync.books.xlsx.splice import workbook_of
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.mailing import Attachment, Mailing
from sheets_sync.news.rendering import Rendering

MOST_BYTES = 2_000_000
MOST_BYTES_IN_ALL = 200_000_000
"""Past this much in one letter's attachments, or in everyone's, players' copies are cut down."""
MOST_PLAYERS_FOR_CHRONICLE = 50
"""A larger club's chronicle has several megabytes, and its last mail would have gigabytes."""
_MOST_CHRONICLE_BYTES = 12_000_000  # encoded, that stays within the 20 MB that mail servers take
_ONLY_FOR_THE_ORGANISER = "Your copy has all that is private in it, so do not pass it on."
_HOW_TO_EXPORT = (
    "The chronicle is too large to mail. To make it, and share it some other way: "
    "`campaign export BOOK chronicle.html`."
)
_KEPT_WHEN_CUT = (own_tabs.MAP, own_tabs.STANDINGS, own_tabs.THIS_TURN)
_LONGEST_NAME = 40


def with_attachments(mailing: Mailing, rendering: Rendering, occasion: str) -> Mailing:
    """The mailing with the files of an occasion, such as "turn 2", and small print on them."""
    campaign = rendering.campaign
    name = re.sub(r"[^\w -]", "", campaign.name)[:_LONGEST_NAME].strip() or "Campaign"
    stem, suffix = f"{name} {occasion}", campaign.book.suffix
    picture = rendering.map_to_send(f"{stem} map") if campaign.history.closings else None
    whole = Attachment(f"{stem} (organiser's copy - takes no results){suffix}", rendering.workbook)
    # The players' copy is about as large as the whole, and is too slow to make in vain.
    size = _size(filter(None, (picture, whole)))
    is_cut_down = size > MOST_BYTES or size * len(campaign.state.seated) > MOST_BYTES_IN_ALL
    copy = _cut_down(rendering) if is_cut_down else rendering.players_copy

    for_players = _small_print(campaign, is_cut_down=is_cut_down)
    for_organiser: tuple[str, ...] = (_ONLY_FOR_THE_ORGANISER,)
    is_over = campaign.state.phase == "finished"
    keepsakes = _keepsakes(rendering, name) if is_over else ()
    if is_over and not keepsakes:
        for_players += ("The chronicle is too large to mail, so ask the organiser for it.",)
        for_organiser += (spell_out(_HOW_TO_EXPORT, campaign.book.place, as_called()),)
    letters = (
        replace(letter, small_print=for_organiser if letter.gets_whole_workbook else for_players)
        for letter in mailing.letters
    )
    return replace(
        mailing,
        letters=tuple(letters),
        picture=picture,
        workbook=Attachment(f"{stem} (copy - takes no results).xlsx", packed_tight(copy)),
        whole_workbook=whole,
        keepsakes=keepsakes,
    )


def _small_print(campaign: Campaign, *, is_cut_down: bool) -> tuple[str, ...]:
    """What players are told of their copy."""
    if is_cut_down:
        return (
            "The attached workbook has the map, the standings and this turn. The whole is too "
            "large to mail, so ask the organiser if you want to check the dice.",
        )
    where = "the shared sheet" if campaign.book.link else "the organiser's own workbook"
    where = "a reply to this letter" if campaign.codes else where
    return (
        f"The attached workbook is a copy, and takes no results: those go in {where}.",
        "Its Log has every roll in full, and campaign verify checks the dice in it.",
    )


def _keepsakes(rendering: Rendering, name: str) -> tuple[Attachment, ...]:
    """The chronicle and the moving map, unless they are too much to mail."""
    if len(rendering.campaign.state.seated) > MOST_PLAYERS_FOR_CHRONICLE:
        return ()
    files = (
        Attachment(f"{name} chronicle.html", rendering.chronicle),
        Attachment(f"{name} turn by turn.gif", rendering.animation),
    )
    return files if _size(files) <= _MOST_CHRONICLE_BYTES else ()


def _size(files: Iterable[Attachment]) -> int:
    return sum(len(file.data) for file in files)


def _cut_down(rendering: Rendering) -> bytes:
    titles = rendering.campaign.own_tabs.titles
    kept = [page for page in rendering.views if page.title in map(titles.get, _KEPT_WHEN_CUT)]
    return workbook_of(kept or rendering.views)

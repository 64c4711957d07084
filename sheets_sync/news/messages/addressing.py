"""Finding where players can be reached."""

from collections.abc import Callable, Iterable, Sequence

from rules.rows import Player, PlayerId
from rules.words import listed
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.news.messages.mailing import Letter, Mailing, Post, Section


def contacts(campaign: Campaign, players: Iterable[PlayerId]) -> list[Player]:
    """These players' rows as typed today.

    While Players has an error, the campaign goes by the Record's roster, which has no addresses.
    """
    today = {player.id: player for player in campaign.parsed.today.setup.of(Player)}
    return [today[player] for player in players if player in today]


def discord_ids(campaign: Campaign, players: Iterable[PlayerId]) -> tuple[str, ...]:
    return tuple(player.discord for player in contacts(campaign, players) if player.discord)


def subject_for(campaign: Campaign, player: PlayerId, headline: str) -> str:
    """A letter's subject. Where players can reply, it has the code that says who is speaking."""
    return campaign.codes.subject(player, headline) if campaign.codes else headline


def addressed(
    campaign: Campaign,
    headline: str,
    players: Iterable[PlayerId],
    sections_for: Callable[[PlayerId], Sequence[Section]],
    posts: Sequence[Post] = (),
) -> Mailing:
    """A mailing with a letter for each of these players who has an Email. It has no id yet."""
    readers, link = contacts(campaign, players), campaign.book.link
    letters = (
        Letter(
            p.email,
            p.name,
            subject_for(campaign, p.id, headline),
            headline,
            tuple(sections_for(p.id)),
            link,
            player=p.id,
        )
        for p in readers
        if p.email
    )
    return Mailing("", tuple(letters), posts=tuple(posts), remark=nobody_reached(readers))


def nobody_reached(readers: Sequence[Player]) -> str:
    """A sentence for the organiser if there are readers, but not one has an Email."""
    if not readers or any(player.email for player in readers):
        return ""
    names = listed((player.name for player in readers), "or", most=4)
    return (
        f"No player got this mail, as there is no address for {names}. Give each one: `campaign "
        "contact BOOK PLAYER ADDRESS`. Or paste `campaign news BOOK` into your chat."
    )

"""What letters and posts share: sentences, sections, and finding where players can be reached."""

import re
from collections.abc import Callable, Iterable, Sequence

from rules.rows import Player, PlayerId, Tile
from rules.words import listed
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.deadlines import in_words, on_the_club_clock
from sheets_sync.news.log import RULE_NUMBERS
from sheets_sync.news.messages.mailing import ORGANISER, Letter, Mailing, Post, Section
from sheets_sync.rulesets.news import place_name
from sheets_sync.rulesets.wording import Reader, who

THE_MAP = Section("The map", shows_map=True)
_MOST_POINTS = 60
_RULE_NUMBERS = re.compile(rf" \(rules? [^()]*\)| \({RULE_NUMBERS}\)(?=\.)")


def deadline_sentence(campaign: Campaign) -> str:
    if campaign.history.is_reopened:
        return "This turn has been reopened, and closes when the organiser says."
    if campaign.deadline:
        return f"Deadline: {in_words(campaign.deadline)}."
    return "There is no deadline: the turn closes when the organiser says."


def has_secret_orders(campaign: Campaign) -> bool:
    return bool(campaign.history.has_used_secret_orders or campaign.sources.orders)


def moment_in_words(seconds: int, campaign: Campaign) -> str:
    return in_words(on_the_club_clock(seconds, campaign.job_settings))


def game_heading(
    campaign: Campaign, player: PlayerId, players: Iterable[PlayerId], stake: Tile | None
) -> str:
    """A game as one of its players reads it: "You and Bob v Eve, for Hive Primus (C4)"."""
    roster = campaign.inputs.roster
    teams = (who(*team) for team in roster.teams_for(player, players))
    versus = Reader(roster, player).say(" v ".join(teams))
    return f"{versus}, for {place_name(campaign.inputs, stake)}" if stake else versus


def without_rule_numbers(text: str) -> str:
    """The Log and Problems cite the rules. To a player on a phone, "(G4)" looks like a tile."""
    return _RULE_NUMBERS.sub("", text)


def shortened(points: Sequence[str]) -> tuple[str, ...]:
    rest = len(points) - _MOST_POINTS
    if rest <= 0:
        return tuple(points)
    return (*points[:_MOST_POINTS], f"… and {rest} more in the workbook.")


def filled(*sections: Section) -> tuple[Section, ...]:
    """Those of the sections that have more than a heading."""
    return tuple(section for section in sections if section != Section(section.heading))


def contacts(campaign: Campaign, players: Iterable[PlayerId]) -> list[Player]:
    """These players' rows as typed today.

    While Players has an error, the campaign goes by the Record's roster, which has no addresses.
    """
    today = {player.id: player for player in campaign.players_today}
    return [today[player] for player in players if player in today]


def discord_ids(campaign: Campaign, players: Iterable[PlayerId]) -> tuple[str, ...]:
    return tuple(player.discord for player in contacts(campaign, players) if player.discord)


def letter_to(
    campaign: Campaign, player: Player, headline: str, sections: Iterable[Section]
) -> Letter:
    """Where players can reply, its subject has the code that says who is speaking."""
    subject = campaign.codes.subject(player.id, headline) if campaign.codes else headline
    link = campaign.book.link
    return Letter(
        player.email, player.name, subject, headline, filled(*sections), link, player=player.id
    )


def organisers_copy(
    campaign: Campaign, address: str, subject: str, headline: str, sections: Iterable[Section]
) -> Letter:
    link = campaign.book.link
    return Letter(
        address, ORGANISER, subject, headline, filled(*sections), link, gets_whole_workbook=True
    )


def addressed(
    campaign: Campaign,
    headline: str,
    players: Iterable[PlayerId],
    sections_for: Callable[[PlayerId], Sequence[Section]],
    posts: Sequence[Post] = (),
) -> Mailing:
    """A mailing with a letter for each of these players who has an Email. It has no id yet."""
    readers = contacts(campaign, players)
    letters = (letter_to(campaign, p, headline, sections_for(p.id)) for p in readers if p.email)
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

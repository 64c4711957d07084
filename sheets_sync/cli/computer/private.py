"""The `contact` and `secret` commands, for what only this computer keeps of a campaign."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import click
from msgspec.structs import replace

from rules.rows import Player
from rules.words import listed
from sheets_sync.base import home, limits, secrets
from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.books.folder import PRIVATE_FILE, keep_private_files, private_files
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.job.audience import kept_records, note_outline
from sheets_sync.reading.contacts import Contact, contact_of, load_contacts, save_contacts
from sheets_sync.schema.people import DISCORD_ID, EMAIL
from sheets_sync.schema.text import Unreadable, fold, quoted, suggestion

_SECRET = "secret"
"""Its name in the file that hands a campaign over."""
_LONGEST_SECRET = 100_000


@terminal.command()
@click.argument("name", metavar="[PLAYER", required=False)
@click.argument("address", metavar="[ADDRESS]]", required=False)
def contact(call: Call, name: str | None, address: str | None) -> None:
    """List where players are reached, or keep an address for one on this computer.

    ADDRESS is an email address, a Discord user id, or "none" to forget both. Nothing is written in
    the workbook.

    \b
    Example:
      campaign contact joura.xlsx
      campaign contact joura.xlsx Ann ann@club.example
    """
    campaign = Campaign.read(call.book, call.sources)
    players = list(campaign.parsed.today.setup.of(Player))
    if name is not None:
        players = [_player_called(name, campaign)]
    if address is not None:
        players = [_with_address(players[0], address, campaign, call)]
    for player in players:
        reached = ", ".join(filter(None, (player.email, player.discord)))
        call.say(f"{player.name}: {reached or 'no address'}")
    if address is None:
        call.say("To give or change one: `campaign contact BOOK PLAYER ADDRESS`.")


def _player_called(name: str, campaign: Campaign) -> Player:
    today = campaign.parsed.today
    players = {player.id: player for player in today.setup.of(Player)}
    if player := players.get(today.context.players.find(name) or ""):
        return player
    names = (each.name for each in players.values())
    remedy = suggestion(name, names, "Add them on Players first. Put quotes round a long name.")
    raise Unusable(f"There is no player {quoted(name)}. {remedy}")


def _with_address(player: Player, typed: str, campaign: Campaign, call: Call) -> Player:
    """Keep what was typed, and return the player as they are now reached."""
    context, contacts = campaign.parsed.today.context, load_contacts(campaign.own_folder)
    kept = contact_of(player, contacts)
    if fold(typed) == "none":
        kept = Contact()
    elif is_address(email := EMAIL.read(typed, context)):
        beaten = [player.email] if player.email != kept.email else []
        kept = replace(kept, email=email, instead_of=(*kept.instead_of, *beaten))
    else:
        try:
            discord = DISCORD_ID.read(typed, context)
        except Unreadable:
            raise Unusable(
                f'"{typed}" is neither an email address nor a Discord user id, which has 17 to 20 '
                "digits. Give one such as ann@club.example."
            ) from None
        beaten = [player.discord] if player.discord != kept.discord else []
        kept = replace(kept, discord=discord, instead_of=(*kept.instead_of, *beaten))
    save_contacts(campaign.own_folder, contacts | {player.id: kept})
    note_outline(campaign)
    now = _player_called(player.name, Campaign.from_snapshot(campaign.book, campaign.sources))
    has_buttons = campaign.history.closings and campaign.sources.reply_to
    if has_buttons and now.email not in ("", player.email):
        call.say("Their old letters' buttons have ended. The next run sends new ones.")
    if kept == Contact() and (now.email or now.discord):
        call.say(f"What is left is typed on Players, in row {now.source.row}. Clear it there.")
    return now


@terminal.command()
@click.option(
    "--add",
    "given",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Take the campaign on, from the file that you were given.",
)
def secret(call: Call, given: Path | None) -> None:
    """Put a campaign's secret, contacts and picture in one file, or add the file that you got.

    To hand a campaign over, give the next organiser the workbook and that file. Adding a secret
    never replaces another, and the secret itself is never shown.

    \b
    Example:
      campaign secret joura.xlsx
      campaign secret joura.xlsx --add Downloads/handover.zip
    """
    campaign = call.whole_campaign()
    if not campaign.record.entries:
        raise NeedsMending(
            "This campaign is not set up yet, so it has no secret, and any computer can take "
            "it on: `campaign run BOOK`."
        )
    if given:
        _take_on(campaign, given, call)
    else:
        _hand_over(campaign, call)


def secret_of(campaign: Campaign) -> bytes:
    """That of a campaign that is set up. Raises a `Stop` if this computer lacks it."""
    if found := secrets.find(campaign.record.knows_secret):
        return found
    advice = secrets.how_to_get(campaign.record.knows_secret)
    raise Unusable(f"This computer lacks the campaign's secret. {advice}")


def _hand_over(campaign: Campaign, call: Call) -> None:
    """Write one file, with the campaign's secret, contacts and picture, and nothing else."""
    its_secret, file, packed = secret_of(campaign), campaign.own_folder / "handover.zip", BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in {_SECRET: its_secret, **private_files(campaign.own_folder)}.items():
            archive.writestr(name, data)
    home.write(file, packed.getvalue())
    call.say(
        f"This campaign's secret is in {file}",
        "That file also has its contacts and picture. Keep a copy of it safe, or give it to "
        "the next organiser, and to no player.",
        "They add it on their computer: `campaign secret BOOK --add FILE`.",
    )
    others = {}  # older campaigns share a secret
    for folder, record in kept_records(campaign.folder):
        if record.knows_secret(its_secret) and record.campaign_id != campaign.record.campaign_id:
            seen = folder.last_seen()
            others[record.campaign_id] = seen.copy_of or seen.place or folder.label
    if others:
        call.say(
            f"Take care: the same secret rolls the dice of {listed(others.values())}, so whoever "
            "gets it can work those out too."
        )


def _take_on(campaign: Campaign, file: Path, call: Call) -> None:
    """Keep what a file holds, be it a packed one or a bare secret."""
    contents = _contents(file)
    its_secret = contents.pop(_SECRET, b"").strip()
    if not campaign.record.knows_secret(its_secret):
        raise Unusable(
            "That file does not hold this campaign's secret, so nothing was added. On the computer "
            "that ran the campaign, this makes the right file: `campaign secret BOOK`."
        )
    keep_private_files(campaign.own_folder, contents)
    call.say(f"That is this campaign's secret, and it is now kept in {secrets.add(its_secret)}")
    call.say("Next, to see that all else is ready here: `campaign doctor BOOK`.")
    if campaign.history.replies:
        call.say(
            "Players' buttons write to the last organiser's mailbox. If yours is another, "
            "send them new ones: `campaign mail BOOK`."
        )


def _contents(file: Path) -> dict[str, bytes]:
    """What is ours in the file, by name. Empty if it is damaged or far too large."""
    try:
        if not is_zipfile(file):
            with file.open("rb") as bare:
                return {_SECRET: bare.read(_LONGEST_SECRET)}
        with ZipFile(file) as archive:
            if sum(each.file_size for each in archive.infolist()) > limits.FILE_BYTES:
                return {}
            names = (n for n in archive.namelist() if n == _SECRET or PRIVATE_FILE.fullmatch(n))
            return {name: archive.read(name) for name in names}
    except (OSError, BadZipFile, RuntimeError, EOFError, zlib.error):
        return {}

"""Players' addresses and Discord ids that are kept in the home folder, where no player looks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from rules.rows import Player
from sheets_sync.base import home
from sheets_sync.base.addresses import MADE_UP
from sheets_sync.base.errors import Unusable

_FILE = "contacts.json"
_OLD_EXAMPLES = re.compile(r"^(ann|bob|chloe|dmitri|eve|fay|gus|hana|ivo)@club\.example$")
_IN_EVERY_OLD_EXAMPLE = {("Chloé", "chloe@club.example"), ("Dmitri", "dmitri@club.example")}


class Contact(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where one player is reached."""

    email: str = ""
    discord: str = ""
    instead_of: tuple[str, ...] = ()
    """What Players said when this was given. Anything else there was typed later, and wins."""


Contacts = Mapping[str, Contact]
"""By the player's id, which until set-up is their name."""


def load_contacts(folder: Path) -> dict[str, Contact]:
    """Those in a campaign's own folder."""
    file = folder / _FILE
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, Contact])
    except OSError:  # there are none, or no home folder, which looking at a campaign does not need
        return {}
    except ValueError:
        raise Unusable(
            f"{file} is damaged. Delete it, and give the addresses again: "
            "`campaign contact BOOK PLAYER ADDRESS`."
        ) from None


def save_contacts(folder: Path, contacts: Contacts) -> None:
    home.write(folder / _FILE, msgspec.json.format(msgspec.json.encode(contacts)))


def contact_of(player: Player, contacts: Contacts) -> Contact:
    names = (player.id, player.name, *player.aliases)
    return next((contacts[name] for name in names if name in contacts), Contact())


def with_contacts(players: Sequence[Player], contacts: Contacts) -> list[Player]:
    """The rows of Players, with what the home folder has for each.

    The example club of an earlier version gets today's made-up addresses, which are never mailed.
    """
    if {(player.name, player.email) for player in players} >= _IN_EVERY_OLD_EXAMPLE:
        players = [replace(p, email=_OLD_EXAMPLES.sub(rf"\1@{MADE_UP}", p.email)) for p in players]
    return [_with_contact(player, contacts) for player in players]


def _with_contact(player: Player, contacts: Contacts) -> Player:
    kept = contact_of(player, contacts)
    if kept.email and player.email in ("", *kept.instead_of):
        player = replace(player, email=kept.email)
    if kept.discord and player.discord in ("", *kept.instead_of):
        player = replace(player, discord=kept.discord)
    return player

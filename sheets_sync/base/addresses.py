"""Addresses of mailboxes and of servers, and telling them from a slip of the keyboard."""

import ipaddress
import re
from collections.abc import Callable
from contextlib import suppress
from unicodedata import category

_ATOM = r"[^\s@.,;:<>()\[\]\\\"]+"
_LABEL = r"[^\W_](?:(?:[^\W_]|-){0,61}[^\W_])?"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+{_LABEL}")
_LONGEST = 254

MADE_UP = "made-up.invalid"
"""The domain of the example club's addresses."""
WITHHELD = "[address]"
_IN_TEXT = re.compile(
    r"""(?<![\w.%+-])[\w.%+-][\w.%+'-]{0,99}(?:@|%40)(?:[\w-]++\.)+[^\W\d_][\w-]++  # mail
    | (?:(?<![\w/.])|(?<=users/))\d{17,20}(?!\w)  # Discord, but no hash or link to a channel""",
    re.VERBOSE,
)
_HINT = re.compile(r"@|%40|\d{17}")


def is_address(text: str) -> bool:
    """Whether this is exactly one email address, with no name beside it."""
    text = text.strip()
    return (
        len(text) <= _LONGEST
        and _ADDRESS.fullmatch(text) is not None
        and "=?" not in text  # mail programs would decode it into some other address
        and not any(category(character).startswith("C") for character in text)
    )


def is_made_up(address: str) -> bool:
    return address.strip().lower().endswith(f"@{MADE_UP}")


def without_addresses(text: str, stand_in: Callable[[str], str] = lambda _: WITHHELD) -> str:
    """The text with what `stand_in` gives in place of each email address or Discord id."""
    return _IN_TEXT.sub(lambda found: stand_in(found[0]), text) if _HINT.search(text) else text


def with_addresses_cut(text: str) -> str:
    """The same for a list such as Aliases, in which a mark would be taken for an item."""
    cut = without_addresses(text, lambda _: "")
    return text if cut == text else cut.strip(" ,;")


def for_the_wire(address: str) -> str:
    """The address with its domain in ASCII, if that is the same domain, so any server takes it."""
    mailbox, _, domain = address.strip().rpartition("@")
    with suppress(UnicodeError):
        encoded = domain.encode("idna")
        # Python's codec follows an old standard, which turns straße.de into strasse.de.
        if encoded.decode("idna").lower() == domain.lower():
            domain = encoded.decode("ascii")
    return f"{mailbox}@{domain}"


def is_loopback(host: str) -> bool:
    """Whether a server is on this computer, so that nothing sent to it crosses a network."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False

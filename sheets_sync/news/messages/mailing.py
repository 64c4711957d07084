"""What messages say, apart from how they look.

An outbox keeps these on disk under their field names. So a field is never renamed, and a new one
has a default.
"""

from collections.abc import Container, Iterable, Sequence

from msgspec import Struct, structs

from rules.rows import PlayerId

ORGANISER = "Organiser"
"""The name on a letter to the organiser."""
_MOST_POINTS = 60
_MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    "png": "image/png",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "html": "text/html",
    "txt": "text/plain; charset=utf-8",
}


class Button(Struct, frozen=True):
    """A link that asks to be tapped."""

    label: str
    link: str


class Menu(Struct, frozen=True):
    """Small buttons under a label, to choose one of."""

    label: str
    buttons: Sequence[Button]


class Section(Struct, frozen=True):
    """A heading and what stands under it. Any part may be empty."""

    heading: str
    paragraphs: Sequence[str] = ()
    points: Sequence[str] = ()
    table: Sequence[Sequence[str]] = ()
    """The first row is the header."""
    shows_map: bool = False
    facts: Sequence[tuple[str, str]] = ()
    """Each is a label and its text, which may have several lines."""
    buttons: Sequence[Button] = ()
    is_boxed: bool = False
    """Set apart from the rest, as a game to play is."""
    menus: Sequence[Menu] = ()

    def __bool__(self) -> bool:
        """Whether it has more than a heading."""
        return any(structs.astuple(self)[1:])


NOTHING = Section("")
THE_MAP = Section("The map", shows_map=True)


class Letter(Struct, frozen=True):
    """One person's mail."""

    address: str
    """As it was typed, so it may be malformed."""
    name: str
    subject: str
    headline: str
    sections: Sequence[Section]
    link: str | None = None
    """The shared sheet."""
    small_print: Sequence[str] = ()
    player: PlayerId | None = None
    """Whose it is, so that it can follow them to a new address."""
    gets_whole_workbook: bool = False

    @classmethod
    def to_organiser(
        cls, address: str, headline: str, sections: Iterable[Section], link: str | None = None
    ) -> "Letter":
        """One that carries the whole workbook, if its mailing has any."""
        filled = list(filter(None, sections))
        return cls(address, ORGANISER, headline, headline, filled, link, gets_whole_workbook=True)


class Post(Struct, frozen=True):
    """A message for the club's chat. It shows its mailing's picture, if there is one."""

    headline: str
    sections: Sequence[Section] = ()
    """Of each, a chat shows the heading, paragraphs and points."""
    when: str = ""
    """The deadline, as a sentence."""
    deadline: int | None = None
    """The same in seconds since 1970, for a chat that can count down to it."""
    button: Button | None = None
    mentions: Sequence[str] = ()
    """The Discord ids of those who are to be pinged."""

    def as_text(self) -> str:
        """The whole post as plain text."""
        parts = [[self.headline, self.when]]
        for each in self.sections:
            parts.append([each.heading, *each.paragraphs, *(f"- {point}" for point in each.points)])
        if self.button:
            parts.append([f"{self.button.label}: {self.button.link}"])
        return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


class Attachment(Struct, frozen=True):
    """A file that goes with messages."""

    filename: str
    data: bytes

    @property
    def media_type(self) -> str:
        return _MEDIA_TYPES[self.filename.rpartition(".")[2].lower()]


class Mailing(Struct, frozen=True):
    """The letters and posts of one occasion, with the files that they share."""

    id: str
    """Says what the occasion is. An outbox sends each id once."""
    letters: Sequence[Letter]
    after_digest: str | None = None
    """Goes out only once the Record has had this digest, which shows that the write landed."""
    picture: Attachment | None = None
    workbook: Attachment | None = None
    """The players' copy."""
    whole_workbook: Attachment | None = None
    keepsakes: Sequence[Attachment] = ()
    """The chronicle and the moving map, when the campaign is over."""
    posts: Sequence[Post] = ()
    remark: str = ""
    """For whoever reads the output of the run that sends it."""
    nonce: str = ""
    """Tells a mailing that is sent again on purpose from the first."""

    def has_landed(self, digests: Container[str]) -> bool:
        return self.after_digest is None or self.after_digest in digests

    def with_letters(self, *more: Letter) -> "Mailing":
        return structs.replace(self, letters=[*self.letters, *more])


def shortened(points: Sequence[str]) -> Sequence[str]:
    rest = len(points) - _MOST_POINTS
    return [*points[:_MOST_POINTS], f"… and {rest} more in the workbook."] if rest > 0 else points

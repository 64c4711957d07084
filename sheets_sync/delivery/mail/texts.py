"""Where a message has its text, and that text's lines as they were typed."""

import re
from email.message import Message
from html.parser import HTMLParser
from typing import Any, NamedTuple

from sheets_sync.base import limits

MOST_BYTES = 10 * limits.REPLY_CHARACTERS  # quoted-printable takes up to nine for a letter
_UNSHOWN = re.compile(r"(?i)<(/?)(?:blockquote|style|script|title)\b[^<>]*>")
_IN_A_LINE = re.compile(
    r"[abisuq]|abbr|big|code|del|em|font|img|ins|mark|small|span|strike|strong|su[bp]|tt|wbr"
)


class TextPart(NamedTuple):
    """A part of a message, and how it is set out and encoded."""

    section: str
    form: str
    """plain, flowed or html."""
    charset: str
    encoding: str
    size: int

    def text(self, data: bytes, word: str) -> str:
        """What its bytes say. A page is read no further than `word`, which only a quote has."""
        message = Message()
        message["Content-Transfer-Encoding"] = self.encoding
        message.set_payload(data)
        decoded: Any = message.get_payload(decode=True)
        try:
            text: str = decoded.decode(self.charset, "replace")
            if self.form == "html":
                return "\n".join(_Page(text, word).lines)
        except (LookupError, ValueError):  # no such charset, or no such character
            return ""
        if self.form == "flowed":  # a space ends each long line that the mail program has broken
            text = re.sub(r"(?m)^([^>\n].{49,} )\r?\n", r"\1", text)
        return re.sub(r"(?m)^>.*\n", "", text)  # or a long quote would use up all that is read


def text_parts(shape: Any, path: tuple[int, ...] = (), *, as_html: bool = False) -> list[TextPart]:
    """The parts of a BODYSTRUCTURE that are the message's own text, which a file may interrupt.

    With `as_html` that version is taken, since no mail program has broken its lines, unless a quote
    or a pasted picture has made it too large to fetch whole.
    """
    if shape.is_multipart:
        inner = [text_parts(s, (*path, n), as_html=as_html) for n, s in enumerate(shape[0], 1)]
        if shape[1].lower() != b"alternative":
            return [part for parts in inner for part in parts]
        whole = [parts for parts in inner if 0 < sum(part.size for part in parts) <= MOST_BYTES]
        return whole[-1] if as_html and whole else next(filter(None, inner), [])
    if _word(shape[0]) != "text":
        return []
    subtype, words = _word(shape[1]), list(map(_word, shape[2] or ()))
    named = dict(zip(words[::2], words[1::2], strict=False))
    is_file = "name" in named or "attachment" in str(shape[9:10]).lower()
    if is_file or subtype not in ("plain", "html"):
        return []
    section, charset = ".".join(map(str, path)) or "1", named.get("charset", "utf-8")
    form = "html" if subtype == "html" else named.get("format", "plain")
    return [TextPart(section, form, charset, _word(shape[5]), shape[6] or 0)]


def _word(atom: object) -> str:
    return atom.decode("ascii", "replace").lower() if isinstance(atom, bytes) else ""


class _Page(HTMLParser):
    """The lines of an HTML message, less what it marks as quoted.

    A line ends wherever it may, so that no signature runs on from what was typed.
    """

    def __init__(self, page: str, word: str) -> None:
        super().__init__()
        self.lines, self._keeps_breaks = [""], False
        # Nearly all of a reply is our own letter, which is slow to parse.
        first, *rest = _UNSHOWN.split(page)
        shown, depth = [first], 0
        for closes, following in zip(rest[::2], rest[1::2], strict=True):
            depth = max(0, depth - 1) if closes else depth + 1
            if not depth:
                shown.append(following)
        own = "".join("<br>".join(shown).partition(word)[:2])
        self.feed(own.replace("<![", "<! [") + "<br>")  # it raises at an unknown marked section

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._keeps_breaks |= tag == "pre" or "white-space:pre" in str(attrs).replace(" ", "")
        if tag != "br":
            self.handle_endtag(tag)
        if tag in ("br", "hr"):
            self.lines.append("")

    def handle_endtag(self, tag: str) -> None:
        if self.lines[-1].strip(" ") and not _IN_A_LINE.fullmatch(tag):
            self.lines.append("")

    def handle_data(self, data: str) -> None:
        # A no-break space stays, as it is all that Outlook puts in a blank line.
        self.lines[-1] += data if self._keeps_breaks else re.sub(r"(?a)\s+", " ", data)

"""Posting through a Discord webhook: within its limits, with people's words kept as text."""

import json
import re
import time
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import requests

from rules.words import clipped, counted
from sheets_sync import __version__
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.delivery.channels import HOW_TO_GET_ONE, Channel, Gone, Halted, Refused, Webhook
from sheets_sync.news.messages.mailing import Attachment, Mailing, Post, Section

_TIMEOUT_SECONDS = 60.0
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 10
_LONGEST_REPLY = 200
# Discord demands this form, with a URL in it. The program has no home page to name.
_USER_AGENT = f"DiscordBot (https://campaign.invalid, {__version__})"
_REMEDIES = {  # by the code that comes with a 400
    "220001": (
        "The webhook is a forum's. Make one for an ordinary text channel, or add ?thread_id= and "
        "the id of one of the forum's posts to CAMPAIGN_DISCORD_URL."
    ),
    "200000": "The server's AutoMod blocked a word in it. Ask a moderator to exempt the channel.",
    "240000": "Discord's filter blocked a link in it. Look at the Notes and the Dispatches.",
}
_LONGEST_CONTENT = 2000
_LONGEST_DESCRIPTION = 4096
_LONGEST_HEADLINE = 200
_LONGEST_LINK = 1200
_MOST_FILE_BYTES = 9 * 1024 * 1024  # of 10 MiB, which the rest of the request counts towards
_MOST_LINES = 120
_COLOUR = 0x2F3E4E
_WHOLE_TEXT = "news.txt"

_MARKUP = re.compile(r"[\\*_~`|<\[\]]|:(?=\S)|^[-+#>]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
_TIME_OF_DAY = re.compile(r"(?<=\d)\\(?=:\d\d\b)")
# A backslash stops neither @everyone nor an invitation, but a space of no width does.
_LIVE_WORD = re.compile(r"@(?=\w)|\bdiscord(?:app)?(?=\.\w)", re.IGNORECASE)


class DiscordChannel(Channel):
    """A channel of the club's Discord server."""

    name = "Discord"
    receipt = "posted"

    def __init__(self, webhook: Webhook) -> None:
        self.key, self._webhook = f"discord-{webhook.fingerprint}", webhook

    def messages_in(self, mailing: Mailing) -> Sequence[Post]:
        return mailing.posts

    def send(self, mailing: Mailing, index: int) -> None:
        payload, files = _lay_out(mailing.posts[index], mailing.picture)
        body: dict[str, Any] = {"json": payload}
        if files:
            parts = ((file.filename, file.data, file.media_type) for file in files)
            uploads = {f"files[{number}]": part for number, part in enumerate(parts)}
            body = {"data": {"payload_json": json.dumps(payload)}, "files": uploads}
        # Without `wait`, Discord says yes even to a message that it does not keep.
        self._ask("POST", params={"wait": "true", "thread_id": self._webhook.thread}, **body)

    def try_webhook(self) -> str:
        """Ask Discord about the webhook, which posts nothing."""
        name = self._ask("GET").get("name", "")
        return f'Discord knows the webhook, and its posts will be signed "{name}".'

    def finish(self, sent: int) -> str:
        return f"Made {counted(sent, 'post')} on Discord."

    def _ask(self, method: str, **options: Any) -> dict[str, Any]:
        """Make a request, and raise what its refusal means.

        Only a 429 is tried again at once: after any other failure, the post may be there.
        """
        for attempts_left in reversed(range(_ATTEMPTS)):
            status, answer = self._request(method, **options)
            if status < HTTPStatus.MULTIPLE_CHOICES:
                return answer
            is_too_fast = status == HTTPStatus.TOO_MANY_REQUESTS
            wait = answer.get("retry_after") if is_too_fast and attempts_left else None
            if not isinstance(wait, int | float) or wait > _LONGEST_WAIT_SECONDS:
                break
            time.sleep(max(0, wait))
        words = str(answer.get("message", "")).replace(self._webhook.url.rpartition("/")[2], "…")
        reply = " ".join([str(status), *words.split()])[:_LONGEST_REPLY]
        match status:
            case HTTPStatus.UNAUTHORIZED | HTTPStatus.NOT_FOUND:
                raise Gone(
                    "Discord does not know the webhook in CAMPAIGN_DISCORD_URL, so its posts are "
                    f"dropped. It was deleted, or not copied whole. {HOW_TO_GET_ONE}"
                )
            case HTTPStatus.BAD_REQUEST | HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                remedy = _REMEDIES.get(str(answer.get("code")), "")
                raise Refused(f'Discord would not take it. It said "{reply}". {remedy}'.strip())
        why = "asks for a pause between posts" if is_too_fast else "is not taking posts just now"
        raise Halted(f'Discord {why}. It said "{reply}". Try later.')

    def _request(self, method: str, **options: Any) -> tuple[int, dict[str, Any]]:
        """The reply's status and its object. A gateway in between may send a web page instead."""
        url, answer = self._webhook.url, None
        try:
            with requests.Session() as session:
                trust_the_system(session)
                session.headers["User-Agent"] = _USER_AGENT
                session.trust_env = url.startswith("https")  # no proxy gets the URL in the clear
                reply = session.request(
                    method, url, timeout=_TIMEOUT_SECONDS, allow_redirects=False, **options
                )
        # The text of these errors holds the URL, so they are neither quoted nor chained.
        except requests.exceptions.SSLError:
            why = f"No trusted connection could be made to Discord. {IF_NOT_TRUSTED}"
            raise Halted(why) from None
        except (OSError, ValueError):
            why = "Discord did not answer. It may be down, or this computer offline."
            doubt = " If the post did arrive, it will be there twice." if method == "POST" else ""
            raise Halted(why + doubt) from None
        with suppress(ValueError):
            answer = reply.json()
        return reply.status_code, answer if isinstance(answer, dict) else {}


def _lay_out(post: Post, picture: Attachment | None) -> tuple[dict[str, Any], list[Attachment]]:
    """The post as a Discord message, and the files that go with it.

    A post that is too long is cut, and then carries its whole text as a file.
    """
    content, mentioned = _content(post)
    files = []
    description = _description(post.sections)
    if _length(description) > _LONGEST_DESCRIPTION:
        description = _cut_description(post.sections)
        files.append(Attachment(_WHOLE_TEXT, post.as_text().encode(errors="replace")))
    embed: dict[str, Any] = {"description": description} if description else {}
    if picture and sum(len(file.data) for file in (picture, *files)) <= _MOST_FILE_BYTES:
        name = f"map.{picture.filename.rpartition('.')[2]}"
        files.insert(0, Attachment(name, picture.data))
        embed["image"] = {"url": f"attachment://{name}"}
    payload = {
        "content": content,
        "embeds": [embed | {"color": _COLOUR}] if embed else [],
        "allowed_mentions": {"parse": [], "users": mentioned},
    }
    return payload, files


def as_plain_text(text: str) -> str:
    """The text on one line, escaped so that Discord shows it just as it is."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIVE_WORD.sub("\\g<0>\u200b", _TIME_OF_DAY.sub("", escaped))


def _content(post: Post) -> tuple[str, list[str]]:
    """What a phone's notification shows, and as many of the mentions as there is room for."""
    lines = [f"**{as_plain_text(clipped(post.headline, _LONGEST_HEADLINE))}**"]
    if post.when:
        countdown = f" <t:{post.deadline}:R>" if post.deadline else ""
        lines.append(as_plain_text(post.when) + countdown)
    if post.button:
        link = quote(post.button.link, safe="%/:?#&=+,;")
        if len(link) <= _LONGEST_LINK:
            lines.append(f"[{post.button.label}](<{link}>)")
    content, mentioned = "\n".join(lines), list[str]()
    for user in dict.fromkeys(post.mentions):
        longer = content + (" " if mentioned else "\n") + f"<@{user}>"
        if _length(longer) > _LONGEST_CONTENT:
            break
        content = longer
        mentioned.append(user)
    return content, mentioned


def _cut_description(sections: Sequence[Section]) -> str:
    """The most that fits, with every section cut to the same number of lines."""
    ending = f"\n\nThis is cut short. The attached {_WHOLE_TEXT} has it all."
    room = _LONGEST_DESCRIPTION - len(ending)
    longest_line = room // (2 * len(sections)) - 40  # escaping can double a line

    def cut(section: Section, most_lines: int) -> Section:
        paragraphs = [clipped(line, longest_line) for line in section.paragraphs[:most_lines]]
        points = [clipped(line, longest_line) for line in section.points[:most_lines]]
        if rest := len(section.points) - len(points):
            points.append(f"… and {rest} more")
        return Section(section.heading, paragraphs, points)

    def cut_to(most_lines: int) -> str:
        return _description([cut(section, most_lines) for section in sections])

    choices = range(1, _MOST_LINES)
    return cut_to(bisect(choices, room, key=lambda lines: _length(cut_to(lines)))) + ending


def _description(sections: Sequence[Section]) -> str:
    blocks = []
    for section in sections:
        lines = [f"**{as_plain_text(section.heading)}**"] if section.heading else []
        lines += map(as_plain_text, section.paragraphs)
        lines += (f"• {as_plain_text(point)}" for point in section.points)
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _length(text: str) -> int:
    """The text's length. An emoji counts as two, to be safe however Discord counts."""
    return len(text.encode("utf-16-le", "replace")) // 2

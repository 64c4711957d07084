"""Posting through a Discord webhook, and what Discord's refusals mean."""

import json
import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import requests

from rules.words import counted
from sheets_sync import __version__
from sheets_sync.base.tls import IF_NOT_TRUSTED, trust_the_system
from sheets_sync.delivery.channel import Gone, Halted, Refused
from sheets_sync.delivery.discord.layout import lay_out
from sheets_sync.delivery.discord.webhook import HOW_TO_GET_ONE, Webhook
from sheets_sync.news.messages.mailing import Mailing, Post

TIMEOUT_SECONDS = 60.0
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 10
_LONGEST_REPLY = 200
# Discord demands this form, with a URL in it. The program has no home page to name.
_USER_AGENT = f"DiscordBot (https://campaign.invalid, {__version__})"
_FILE_TYPES = {"png": "image/png", "txt": "text/plain; charset=utf-8"}


class DiscordChannel:
    """A channel of the club's Discord server."""

    name = "Discord"
    receipt = "posted"

    def __init__(self, webhook: Webhook) -> None:
        self.key = f"discord-{webhook.fingerprint}"
        self._webhook = webhook
        self._session = requests.Session()
        trust_the_system(self._session)
        self._session.headers["User-Agent"] = _USER_AGENT
        if webhook.is_loopback:  # a proxy must not be handed the URL in the clear
            self._session.trust_env = webhook.url.startswith("https")

    def messages_in(self, mailing: Mailing) -> Sequence[Post]:
        return mailing.posts

    def send(self, mailing: Mailing, index: int) -> None:
        payload, files = lay_out(mailing.posts[index], mailing.picture)
        uploads = {
            f"files[{number}]": (file.filename, file.data, _FILE_TYPES[file.filename[-3:]])
            for number, file in enumerate(files)
        }
        body: dict[str, Any] = {"json": payload}
        if uploads:
            body = {"data": {"payload_json": json.dumps(payload)}, "files": uploads}
        # Without `wait`, Discord says yes even to a message that it does not keep.
        self._request("POST", params={"wait": "true", "thread_id": self._webhook.thread}, **body)

    def webhook_name(self) -> str:
        """Ask Discord about the webhook, which posts nothing."""
        return str(_json_of(self._request("GET")).get("name", ""))

    def summary(self, sent: int) -> str:
        return f"Made {counted(sent, 'post')} on Discord."

    def close(self) -> None:
        self._session.close()

    def _request(self, method: str, **options: Any) -> requests.Response:
        """Make a request, and raise what its refusal means.

        Only a 429 is tried again at once: after any other failure, the post may be there.
        """
        for attempts_left in reversed(range(_ATTEMPTS)):
            reply = self._request_once(method, **options)
            wait = _seconds_to_wait(reply)
            if wait is None or wait > _LONGEST_WAIT_SECONDS or not attempts_left:
                break
            time.sleep(wait)
        if reply.status_code >= HTTPStatus.MULTIPLE_CHOICES:
            raise self._explain(reply)
        return reply

    def _request_once(self, method: str, **options: Any) -> requests.Response:
        try:
            return self._session.request(
                method, self._webhook.url, timeout=TIMEOUT_SECONDS, allow_redirects=False, **options
            )
        # The text of these errors holds the URL, so they are neither quoted nor chained.
        except requests.exceptions.SSLError:
            raise Halted(
                f"No trusted connection could be made to Discord. {IF_NOT_TRUSTED}"
            ) from None
        except (OSError, ValueError):
            doubt = " If the post did arrive, it will be there twice." if method == "POST" else ""
            raise Halted(
                f"Discord did not answer. It may be down, or this computer offline.{doubt}"
            ) from None

    def _explain(self, reply: requests.Response) -> Gone | Halted | Refused:
        words = str(_json_of(reply).get("message", "")).replace(self._webhook.token, "…")
        answer = " ".join([str(reply.status_code), *words.split()])[:_LONGEST_REPLY]
        said = f'It said "{answer}".'
        match reply.status_code:
            case HTTPStatus.UNAUTHORIZED | HTTPStatus.NOT_FOUND:
                return Gone(
                    "Discord does not know the webhook in CAMPAIGN_DISCORD_URL, so its posts are "
                    f"dropped. It was deleted, or not copied whole. {HOW_TO_GET_ONE}"
                )
            case HTTPStatus.BAD_REQUEST | HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
                return Refused(
                    f"Discord would not take it. {said} Check that the webhook belongs to an "
                    "ordinary text channel, not a forum."
                )
            case HTTPStatus.TOO_MANY_REQUESTS:
                return Halted(f"Discord asks for a pause between posts. {said} Try later.")
        return Halted(f"Discord is not taking posts just now. {said} Try later.")


def _seconds_to_wait(reply: requests.Response) -> float | None:
    if reply.status_code != HTTPStatus.TOO_MANY_REQUESTS:
        return None
    seconds = _json_of(reply).get("retry_after")
    return max(0, seconds) if isinstance(seconds, int | float) else None


def _json_of(reply: requests.Response) -> dict[str, Any]:
    """The reply's object. A gateway in between may answer with a web page instead."""
    try:
        answer = reply.json()
    except ValueError:
        return {}
    return answer if isinstance(answer, dict) else {}

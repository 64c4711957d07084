import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.delivery.channels import open_channels, read_webhook, try_discord
from sheets_sync.delivery.discord import as_plain_text
from sheets_sync.delivery.outbox import Delivery, Outbox, send_now
from sheets_sync.news.messages.mailing import Attachment, Button, Mailing, Post, Section
from tests.delivery.mailings import PICTURE, WEEK, mailing_of, names_reached
from tests.servers.discord_fixtures import LOST_REPLY
from tests.servers.smtp_fixtures import text_of

POST = Post("Turn 2 is open", (Section("Games", points=("Ann v Eve",)),))
TOO_FAST = {"message": "You are being rate limited.", "retry_after": 0.01}


@pytest.fixture
def post_now(discord, tmp_path):
    def post_now(post, picture=None):
        mailing = Mailing("news", (), picture=picture, posts=(post,))
        assert send_now(mailing, open_channels(tmp_path)) == Delivery(sent=1)
        return discord.take()[0]

    return post_now


@pytest.fixture
def deliver(tmp_path):
    """Queues a post and a letter to Ann, unless that id is known, and sends what is owed."""

    def deliver(id="turn-1", now=0):
        outbox = Outbox(tmp_path / "outbox")
        outbox.queue(mailing_of("Ann", id=id, posts=(POST,)))
        return outbox.deliver((), open_channels(tmp_path / "out"), now)

    return deliver


def test_a_post_has_its_deadline_link_and_map(post_now):
    button = Button("Report", "https://docs.google.com/forms/d/a?x=b (c)>&y=%20")
    posted = post_now(Post("News", POST.sections, "By 20:00.", 1800000000, button), PICTURE)
    assert posted.payload["content"].splitlines() == [
        "**News**",
        "By 20:00. <t:1800000000:R>",
        "[Report](<https://docs.google.com/forms/d/a?x=b%20%28c%29%3E&y=%20>)",
    ]
    assert "Ann v Eve" in posted.text
    assert posted.files == {"map.png": PICTURE.data}


def test_a_long_post_is_cut_in_every_section_and_attached_whole(post_now):
    sections = [Section(name, points=tuple(f"{name} {n}" for n in range(900))) for name in "AB"]
    posted = post_now(Post("News", tuple(sections)), PICTURE)
    assert all(words in posted.text for words in ("A 100", "B 100", "more", "news.txt"))
    assert "B 899" in posted.files["news.txt"].decode()


def test_a_map_that_is_too_large_is_left_out(post_now):
    assert post_now(POST, Attachment("map.png", bytes(11 * 1024 * 1024))).files == {}


@settings(max_examples=15)
@given(st.sampled_from(["*", "🎲", "a b", "@x"]), st.integers(0, 6000), st.integers(0, 200))
def test_any_post_is_within_the_limits_and_pings_only_whom_it_names(post_now, word, size, count):
    text, users = word * size, tuple(str(10**18 + number) for number in range(count))
    sections = (Section("A", (text,), (text[:99],) * count),) * (count % 5)
    posted = post_now(Post(text, sections, mentions=users))
    assert posted.pinged == list(users[: len(posted.pinged)])
    assert len(posted.pinged) >= min(count, 60)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("**Ann** ~~x~~ ||y|| `z` _", r"\*\*Ann\*\* \~\~x\~\~ \|\|y\|\| \`z\` \_"),
        ("[win](https://x.example)", r"\[win\](https\://x.example)"),
        ("@everyone <@123> <t:1> :smile:", "@\u200beveryone \\<@\u200b123> \\<t\\:1> \\:smile:"),
        ("discord.gg/abc", "discord\u200b.gg/abc"),
        ("# Big\n> quote", r"\# Big > quote"),
        ("1. first\\", "1\\. first\\\\"),
        ("Ann-Marie: 3-1 at 20:00.", "Ann-Marie: 3-1 at 20:00."),
    ],
)
def test_peoples_words_stay_text(typed, sent):
    assert as_plain_text(typed) == sent


def test_a_short_pause_is_waited_out(discord, deliver):
    discord.failures.extend([(429, TOO_FAST)] * 2)
    assert (deliver().failures, len(discord.posts)) == ([], 1)


@pytest.mark.parametrize(
    "failures",
    [[500], [502], [403], [(429, TOO_FAST | {"retry_after": 600})], [(429, TOO_FAST)] * 3],
)
def test_a_failure_that_may_pass_holds_up_no_mail_and_is_made_good(
    discord, smtp, deliver, failures
):
    discord.failures.extend(failures)
    first = deliver()
    assert (first.owed, discord.posts, names_reached(smtp)) == (1, [], ["Ann"])
    assert first.failure.startswith("Discord failed")
    assert [deliver(), deliver()] == [Delivery(sent=1), Delivery()]
    assert (len(discord.posts), names_reached(smtp)) == (1, ["Ann"])


def test_mail_that_fails_holds_up_no_post_and_does_not_repeat_it(discord, smtp, deliver):
    smtp.outage = True
    assert (deliver().owed, deliver().owed, len(discord.posts)) == (1, 1, 1)
    smtp.outage = False
    deliver()
    assert (len(discord.posts), names_reached(smtp)) == (1, ["Ann"])


def test_after_a_lost_reply_only_the_next_run_posts_again_and_that_is_said(discord, deliver):
    discord.failures.append(LOST_REPLY)
    failure = deliver().failure
    assert ("twice" in failure, discord.token in failure, len(discord.posts)) == (True, False, 1)
    assert (deliver().failure, len(discord.posts)) == (None, 2)


@pytest.mark.parametrize("status", [401, 404])
def test_a_webhook_that_is_gone_is_named_and_never_used_again(start_discord, smtp, deliver, status):
    gone = start_discord()
    gone.failures.append(status)
    for id in ("turn-1", "turn-2"):
        delivery = deliver(id)
        assert (delivery.failure, gone.requests) == (None, 1)
        assert "CAMPAIGN_DISCORD_URL" in delivery.dropped[0]
    (word,) = smtp.to(smtp.organiser)
    assert "CAMPAIGN_DISCORD_URL" in text_of(word)
    successor = start_discord()
    deliver("turn-3")
    assert len(successor.posts) == 1


def test_a_post_that_discord_refuses_is_dropped_without_showing_the_token(discord, deliver):
    discord.failures.append((400, {"message": f"No {discord.token}"}))
    delivery = deliver()
    assert (delivery.failure, delivery.dropped[0].count("400 No …")) == (None, 1)


@pytest.mark.parametrize(
    ("code", "causes"),
    [(220001, ["forum"]), (200000, ["AutoMod"]), (240000, ["a link"]), (50035, [])],
)
def test_a_refused_post_is_blamed_on_what_discord_names(discord, deliver, code, causes):
    discord.failures.append((400, {"message": "No", "code": code}))
    (sentence,) = deliver().dropped
    assert [cause for cause in ("forum", "AutoMod", "a link") if cause in sentence] == causes


def test_a_post_is_given_up_after_a_week(discord, smtp, deliver):
    discord.failures.extend([500] * 3)
    assert [deliver(now=now).owed for now in (0, WEEK - 1, WEEK)] == [1, 1, 0]
    assert "given up" in text_of(smtp.to(smtp.organiser)[0])


def test_a_thread_is_kept(discord, post_now, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_DISCORD_URL", f"{discord.url}?thread_id=77")
    assert post_now(POST).query["thread_id"] == ["77"]


def test_discords_own_url_gets_the_documented_version_and_is_never_shown():
    webhook = read_webhook({"CAMPAIGN_DISCORD_URL": " https://discord.com/api/webhooks/1/tok/ "})
    assert webhook.url == "https://discord.com/api/v10/webhooks/1/tok"
    assert "tok" not in repr(webhook)


@pytest.mark.parametrize(
    ("url", "remedy"),
    [
        ("http://chat.example/api/webhooks/1/hunter2", "https://"),
        ("https://chat.example/channels/1/hunter2", "Copy Webhook URL"),
        ("https://chat.example:hunter2/api/webhooks/1/a", "Copy Webhook URL"),
        ("hunter2", "Copy Webhook URL"),
    ],
)
def test_a_wrong_url_gets_its_remedy(url, remedy):
    with pytest.raises(Unusable, match=remedy) as raised:
        read_webhook({"CAMPAIGN_DISCORD_URL": url})
    assert "hunter2" not in str(raised.value)


def test_the_webhook_can_be_tried_without_posting(discord):
    assert (try_discord({}), "Herald" in try_discord(), discord.posts) == (None, True, [])
    with pytest.raises(Unusable, match="does not know"):
        try_discord({"CAMPAIGN_DISCORD_URL": f"{discord.url}x"})
    discord.failures.append(503)
    with pytest.raises(TryLater, match="503"):
        try_discord()

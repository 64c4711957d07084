"""Who hears from a workbook: copies, moves, made-up players, channels and contacts."""

import shutil

import pytest

from sheets_sync.base import variables
from sheets_sync.books.folder import keep_private_files, private_files
from tests.club import JOURA, call
from tests.clubs import EVERYONE, FileClub, SheetClub, recipients
from tests.phones import Phones
from tests.servers.imap_fixtures import message


def copied(club, name="what-if.xlsx"):
    return FileClub(shutil.copy(club.path, club.path.with_name(name)))


def moved(club, name):
    place = club.path.parent / name
    place.parent.mkdir(exist_ok=True)
    return FileClub(club.path.rename(place))


def test_a_copy_sends_nothing_and_says_so_and_the_real_one_goes_on(joura, smtp, discord):
    joura.run()
    copy = copied(joura)
    for command in (["run", "--through", 1], ["reopen", "--yes"], ["mail"], ["news", "--post"]):
        said = copy.call(*command).output
        assert f"This is a copy of {joura.path}" in said
        assert f"campaign run {copy.path} --real" in said
    assert (smtp.connections, discord.requests) == (0, 0)

    joura.run("--through", 1, mail=True)
    assert (recipients(smtp.take()), len(discord.posts)) == (EVERYONE, 1)
    assert copied(joura).run("--through", 2, mail=True)["turn"] == 3, "made afresh, it is not stale"
    assert smtp.take() == []


def test_a_copy_can_be_made_the_real_one_and_the_other_then_is_the_copy(joura, smtp):
    joura.run()
    copy = copied(joura)
    copy.run("--real", "--through", 1, mail=True)
    assert recipients(smtp.take()) == EVERYONE
    assert f"a copy of {copy.path}" in joura.call("run", "--through", 1).output
    assert smtp.take() == []


def test_a_copy_that_was_tried_out_stays_one_when_the_real_one_is_moved(joura, smtp):
    joura.run()
    copy = copied(joura)
    copy.run("--through", 1)
    club = moved(joura, "spring.xlsx")
    copy.run("--through", 2, mail=True)
    assert smtp.take() == []
    assert "it sends nothing" in copy.call("doctor").output
    club.run("--through", 1, mail=True)
    assert recipients(smtp.take()) == EVERYONE


def test_a_copy_that_lacks_a_published_turn_cannot_quietly_become_the_real_one(joura, smtp):
    joura.run()
    copy = copied(joura)
    joura.through(1)
    assert "older" in copy.run("--real", "--through", 1, status=1)["problems"][0]["message"]


def test_a_moved_workbook_keeps_its_contacts_its_channel_and_what_it_owes(
    joura, smtp, discord, monkeypatch
):
    monkeypatch.delenv(variables.DISCORD_URL)
    variables.save(variables.env_file(joura.book_folder.path), {variables.DISCORD_URL: discord.url})
    joura.call("contact", "Ann", "ann@home.example")
    smtp.refuse_for_now("eve@club.example")
    joura.run(mail=True, status=3)
    smtp.accept("eve@club.example")
    smtp.take(), discord.take()

    club = moved(joura, "elsewhere/spring.xlsx")
    assert "ann@home.example" in club.call("contact", "Ann").output
    club.run("--through", 1, mail=True)
    expected = ["ann@home.example", "eve@club.example", *EVERYONE[1:]]
    assert (recipients(smtp.take()), len(discord.take())) == (sorted(expected), 1)


@pytest.mark.parametrize("first", ["contact", "run"])
def test_a_workbook_moved_before_set_up_keeps_its_contacts_and_picture(joura, smtp, first):
    joura.call("contact", "Ann", "ann@home.example")
    keep_private_files(joura.book_folder.path, {"picture/picture.jpeg": b"the club's map"})
    club = moved(joura, "elsewhere/spring.xlsx")
    club.add("Players", "Gus | South")
    club.call(first)
    assert "ann@home.example" in club.call("contact").output
    assert "picture/picture.jpeg" in private_files(club.book_folder.path)


def test_no_other_workbook_takes_what_was_kept_for_a_deleted_one(tmp_path, joura):
    trial = FileClub.from_template(tmp_path / "trial.xlsx", "joura", "--example")
    trial.call("contact", "Ann", "ann@home.example")
    trial.path.unlink()
    new = FileClub.from_template(tmp_path / "new.xlsx", "joura", "--example")
    joura.type("Players", "A3", "Zed")
    assert ["home.example" in club.call("contact").output for club in (new, joura)] == [False] * 2


def test_owed_mail_follows_a_new_address_even_if_the_run_stalls(joura, smtp):
    smtp.outage = True
    joura.run("--through", 0, status=3, mail=True)
    smtp.outage = False
    joura.call("contact", "Ann", "ann@home.example")
    joura.path.with_name(f"~${joura.path.name}").touch()
    assert joura.call("run", "--through", 1).exit_code == 3
    assert (len(smtp.to("ann@home.example")), smtp.to("ann@club.example")) == (1, [])


def test_owed_mail_that_follows_a_new_address_can_be_answered(joura, imap, smtp):
    joura.run("--through", 0)
    phones = Phones(joura, imap, smtp)
    smtp.refuse_for_now("ann@club.example")
    phones.run("--through", 1, status=3)
    joura.call("contact", "Ann", "ann@home.example")
    phones.run("--through", 1)
    phones.tap("Ann", "I won")
    imap.deliver(message(f"Re: {phones.to('Ann')[0]['Subject']}", "Targets: B4"))
    assert "The mailbox has 2 new replies" in phones.run("--through", 1)
    assert [(player, winner) for player, _, winner in phones.games()] == [("Ann", "Ann")]


def test_the_example_club_of_an_earlier_version_is_made_up_too(smtp, shared_channel, tmp_path):
    example = FileClub.from_template(tmp_path / "example.xlsx", "joura", "--example")

    def as_it_was(workbook):
        for cell in (cell for row in workbook["Players"] for cell in row if cell.value):
            cell.value = cell.value.replace("made-up.invalid", "club.example")

    example.edit(as_it_was)
    example.call("contact", "Bob", "me@home.example")
    example.run(mail=True)
    assert recipients(smtp.take()) == ["me@home.example", smtp.organiser]
    assert shared_channel.requests == 0


def test_a_new_campaign_under_the_old_name_takes_nothing_from_the_renamed_one(joura, smtp):
    joura.call("contact", "Ann", "ann@home.example")
    joura.run()
    old = moved(joura, "last season.xlsx")
    new = FileClub.from_template(joura.path, "joura", "--example")
    assert "ann@home.example" not in new.call("contact").output
    new.run()
    old.run("--through", 1, mail=True)
    assert len(smtp.to("ann@home.example")) == 1


def test_a_workbook_moved_to_google_is_a_copy_until_the_file_has_gone(joura, google, smtp):
    joura.run()
    club = SheetClub(google, google.upload(joura.path))
    assert "is a copy of" in club.call("run").output
    joura.path.unlink()
    club.run("--through", 1, mail=True)
    assert recipients(smtp.take()) == EVERYONE


@pytest.fixture
def shared_channel(discord, monkeypatch):
    """The webhook is in the home folder's own file."""
    monkeypatch.delenv(variables.DISCORD_URL)
    variables.save(variables.env_file(), {variables.DISCORD_URL: discord.url})
    return discord


def test_made_up_players_are_neither_mailed_nor_posted_about(joura, smtp, shared_channel, tmp_path):
    example = FileClub.from_template(tmp_path / "example.xlsx", "audaan", "--example")
    result = example.call("run")
    assert (result.exit_code, "Made-up players get no mail" in result.output) == (0, True)
    assert example.call("mail").exit_code == 0
    assert example.call("news", "--post").exit_code == 2
    assert (set(recipients(smtp.take())), shared_channel.requests) == ({smtp.organiser}, 0)
    joura.run(mail=True)
    assert len(shared_channel.posts) == 1


def test_the_home_folders_channel_hears_only_of_its_first_campaign(joura, audaan, shared_channel):
    joura.run(mail=True)
    assert "was not set up for this campaign" in audaan.call("run").output
    joura.run("--through", 1, mail=True)
    assert ["Joura" in post.text for post in shared_channel.posts] == [True, True]


def test_the_later_of_a_contact_and_the_email_column_is_used(joura):
    def address(*typed):
        return joura.call("contact", "ann", *typed).output.splitlines()

    assert address()[0] == "Ann: ann@club.example"
    assert address("Ann <ann@home.example>") == ["Ann: ann@home.example"]
    assert address("123456789012345678") == ["Ann: ann@home.example, 123456789012345678"]
    joura.type("Players", "C2", "ann@work.example")
    assert address()[0] == "Ann: ann@work.example, 123456789012345678"
    assert address("none") == [
        "What is left is typed on Players, in row 2. Clear it there.",
        "Ann: ann@work.example",
    ]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [(["Anne", "a@club.example"], "Did you mean Ann?"), (["Ann", "ann at home"], "neither")],
)
def test_a_wrong_contact_is_refused(joura, home, typed, remedy):
    result = joura.call("contact", *typed)
    assert (result.exit_code, remedy in result.output, home.exists()) == (2, True, False)


def test_a_contact_follows_a_renamed_player(joura, smtp):
    joura.call("contact", "Ann", "ann@home.example")
    joura.run()
    joura.type("Players", "A2", "Anna")
    joura.type("Players", "D2", "Ann")
    joura.run("--through", 1, mail=True)
    assert "Anna" in smtp.to("ann@home.example")[0]["To"]


def test_a_new_google_sheet_holds_no_address_yet_everyone_is_mailed(make_club, google, sheet, smtp):
    players = JOURA["Players"].replace(
        "ann@club.example", "ann@club.example | Annie, a@work.example"
    )
    old = make_club(Players=players)
    old.call("contact", "Bob", "123456789012345678")
    assert call("new", "joura", sheet.url, "--like", old.path).exit_code == 0
    club = SheetClub(google, sheet)
    club.run(mail=True)
    assert recipients(smtp.take()) == EVERYONE
    assert {"Email", "Discord"}.isdisjoint(club.rows("Players")[0])
    everything = "".join(map(club.text, sheet.titles))
    assert [text for text in (".example", "1234567890") if text in everything] == []
    assert ("Annie" in everything, "1234567890" in club.call("contact", "Bob").output) == (
        True,
    ) * 2


def test_the_next_season_keeps_the_picture_and_the_contacts_out_of_its_file(joura, tmp_path):
    joura.call("contact", "Ann", "ann@home.example")
    keep_private_files(joura.book_folder.path, {"picture/picture.jpeg": b"the club's map"})
    new = FileClub.from_template(tmp_path / "autumn.xlsx", "joura", "--like", joura.path)
    assert private_files(new.book_folder.path)["picture/picture.jpeg"] == b"the club's map"
    assert "ann@home.example" not in new.text("Players")
    assert new.call("contact").output.startswith("Ann: ann@home.example\nBob: bob@club.example")

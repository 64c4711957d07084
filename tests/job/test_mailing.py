"""Which mail goes, to whom and how often. What it says is tested with the letters."""

import zipfile
from io import BytesIO

import pytest

from tests.clubs import (
    EVERYONE,
    FIRST_DEADLINE,
    JUST_AFTER,
    PLAYERS,
    FileClub,
    recipients,
    secret_file,
)
from tests.record.forging import as_json
from tests.servers.smtp_fixtures import files_of, html_of, text_of

SUNDAY_MORNING = "2027-01-10T08:00Z"


def run_at(club, *times):
    return [club.call("run", "--now", time).exit_code for time in times]


def attached_workbook(message):
    return next(data for name, data in files_of(message).items() if name.endswith(".xlsx"))


def test_several_closings_send_one_mail_with_a_copy_that_verifies(club, smtp, tmp_path):
    club.run("--through", 2, mail=True)
    assert recipients(smtp.messages) == EVERYONE
    copy = FileClub(tmp_path / "copy.xlsx")
    copy.path.write_bytes(attached_workbook(smtp.messages[0]))
    assert copy.status() == club.status()
    digest = club.campaign.record.digest
    assert digest in copy.call("verify").output
    assert digest not in text_of(smtp.messages[0])


def test_the_last_mail_carries_the_chronicle_unless_the_club_is_too_large(joura, smtp, monkeypatch):
    joura.set("Turns", 1)
    joura.run("--through", 1, mail=True)
    kinds = {name.rpartition(".")[2] for name in files_of(smtp.take()[0])}
    assert kinds == {"png", "xlsx", "html", "gif"}
    monkeypatch.setattr("sheets_sync.job.mailings.MOST_PLAYERS_FOR_CHRONICLE", 3)
    joura.call("mail")
    assert len(files_of(smtp.messages[0])) == 2
    assert "campaign export" in text_of(smtp.to(smtp.organiser)[0])


def test_without_a_server_the_mail_is_saved_and_the_folder_named(joura, tmp_path):
    said = joura.call("run", "--out", tmp_path / "out").output
    (folder,) = (tmp_path / "out").iterdir()
    assert str(folder) in said
    assert sorted(file.suffix for file in folder.iterdir()) == [*[".eml"] * 5, ".png", ".xlsx"]


def test_an_outage_undoes_nothing_and_the_next_run_sends_what_is_owed(club, smtp):
    smtp.outage_after = 2
    assert club.run(mail=True, status=3)["turn"] == 1
    smtp.outage = False
    club.run(mail=True)
    assert recipients(smtp.messages) == EVERYONE


def test_bad_addresses_are_reported_and_hold_up_nobody(joura, smtp):
    joura.type("Players", "C2", "ann at home")
    smtp.refuse("bob@club.example")
    result = joura.call("run")
    assert (result.exit_code, recipients(smtp.messages)) == (0, [*EVERYONE[2:], smtp.organiser])
    assert all(address in result.output for address in ("ann at home", "bob@club.example"))


def test_owed_mail_goes_to_a_mended_address_or_is_given_up_after_a_week(joura, smtp):
    for cell, address in (("C2", "ann@clbu.example"), ("C3", "bob@clbu.example")):
        joura.type("Players", cell, address)
        smtp.refuse_for_now(address)
    assert run_at(joura, "2027-01-04T12:00Z") == [3]
    smtp.take()
    joura.type("Players", "C2", "ann@club.example")
    assert run_at(joura, "2027-01-05T12:00Z", "2027-01-11T12:00Z", "2027-01-12T12:00Z") == [3, 0, 0]
    assert [message.recipient for message in smtp.messages] == ["ann@club.example", smtp.organiser]
    assert "to Bob is given up" in text_of(smtp.messages[1])


def test_mail_that_reaches_no_player_is_mentioned(make_club, smtp):
    club = make_club("audaan", Players="Player \n Ann \n Bob")
    assert "no address for Ann or Bob" in club.call("run").output
    assert recipients(smtp.messages) == [smtp.organiser]


def test_players_hear_once_each_time_that_the_organiser_moves_the_deadline(timed, smtp):
    for skipped, day in (("2027-01-10", 17), ("", 10), ("2027-01-10", 17)):
        timed.set("Skip deadlines", skipped)
        hour = len(smtp.messages)
        run_at(timed, f"2027-01-05T{hour:02}:00Z", f"2027-01-05T{hour:02}:30Z")
        assert recipients(smtp.messages[hour:]) == PLAYERS
        assert f"Deadline: Sunday {day} January" in text_of(smtp.messages[-1])


def test_a_slip_on_players_or_settings_costs_no_reminder_and_moves_no_deadline(timed, smtp):
    timed.type("Players", "E2", "soon")
    timed.set("First deadline", "some day")
    run_at(timed, "2027-01-05T12:00Z", SUNDAY_MORNING)
    timed.set("First deadline", FIRST_DEADLINE)
    timed.type("Players", "E2", None)
    run_at(timed, "2027-01-10T09:00Z")
    players = [message for message in smtp.messages if message.recipient in PLAYERS]
    assert [message["Subject"] for message in players] == ["Joura: turn 1 closes soon"] * 4


def test_mail_can_be_listed_tried_and_sent_again(joura, smtp):
    joura.run()
    assert all(address in joura.call("mail", "--dry-run").output for address in EVERYONE)
    joura.call("mail", "--to", "me@club.example")
    assert recipients(smtp.take()) == ["me@club.example"]
    joura.call("mail")
    assert recipients(smtp.take()) == EVERYONE


def test_a_reminder_goes_once_and_only_to_those_with_something_to_do(audaan, smtp):
    audaan.set("First deadline", "2027-01-10 20:00")
    audaan.run("--now", "2027-01-04T12:00Z")
    audaan.play(1, "Ann | Eve | Ann", "Bob | Eve | Bob")
    audaan.add("Orders", "1 | Bob | 92 13")
    run_at(audaan, "2027-01-09T19:59Z")
    assert smtp.messages == []
    run_at(audaan, "2027-01-09T20:00Z", SUNDAY_MORNING)
    assert recipients(smtp.messages) == ["bob@club.example", "fay@club.example"]
    assert "Orders!C2" in text_of(smtp.to("bob@club.example")[0])


def test_reminders_can_be_switched_off(timed, smtp):
    timed.set("Reminder hours", 0)
    assert (run_at(timed, "2027-01-10T19:59Z"), smtp.messages) == ([0], [])


def test_a_reminder_is_not_sent_after_its_deadline(timed, smtp):
    smtp.outage = True
    assert run_at(timed, SUNDAY_MORNING) == [3]
    smtp.outage = False
    timed.play(1, "Ann | Eve | Ann")
    run_at(timed, JUST_AFTER)
    assert recipients(smtp.messages) == EVERYONE


def test_a_workbook_left_open_holds_up_no_reminder_and_is_reported_once_overdue(timed, smtp):
    timed.play(1, "Ann | Eve | Ann")
    timed.path.with_name(f"~${timed.path.name}").touch()
    assert run_at(timed, SUNDAY_MORNING, JUST_AFTER) == [3, 3]
    assert recipients(smtp.take()) == PLAYERS
    run_at(timed, "2027-01-10T23:01Z", "2027-01-11T00:01Z")
    (alert,) = smtp.messages
    assert (alert.recipient, "Excel" in text_of(alert)) == (smtp.organiser, True)


@pytest.mark.parametrize("mishap", ["workbook", "secret", "record", "program"])
def test_a_stalled_campaign_is_reported_once(timed, smtp, home, monkeypatch, mishap):
    match mishap:
        case "workbook":
            timed.path.unlink()
        case "secret":
            secret_file(home).unlink()
        case "record":
            timed.delete_tab("Record")
        case "program":
            monkeypatch.setattr("sheets_sync.job.run.verdict", None)
    for _ in range(2):
        if mishap == "program":
            with pytest.raises(TypeError):
                run_at(timed, SUNDAY_MORNING)
        else:
            assert run_at(timed, SUNDAY_MORNING) != [0]
    assert recipients(smtp.messages) == [smtp.organiser]


def test_no_secret_reaches_the_output_the_mail_or_a_workbook(club, smtp, home, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SECRET", secret := "the-organisers-own-secret")
    smtp.replies["AUTH"] = "535 5.7.8 Wrong"
    shown = [club.call("run").output]
    smtp.replies.clear()
    shown += [club.call(command).output for command in ("run", "check", "status", "verify")]
    monkeypatch.setenv("CAMPAIGN_SECRET", f"not-{secret}")
    shown += [club.call("run").output, str(as_json(club.campaign.record))]
    assert len(smtp.messages) == 6
    shown += [read(message) for message in smtp.messages for read in (text_of, html_of)]
    with zipfile.ZipFile(BytesIO(attached_workbook(smtp.messages[0]))) as workbook:
        shown += [str(workbook.read(part)) for part in workbook.namelist()]
    shown += [str(file.read_bytes()) for file in home.rglob("*") if file.is_file()]
    for hidden in (secret, smtp.password, "PRIVATE KEY"):
        assert not any(hidden in text for text in shown)


def test_the_one_mail_has_the_notices_of_every_turn_that_the_run_closed(joura, smtp):
    joura.play(1, "Ann | Eev | Ann")
    joura.run("--through", 2, "--skip-errors", mail=True)
    assert '"Eev"' in text_of(smtp.to("fay@club.example")[0])


def test_a_row_for_the_wrong_turn_earns_its_players_a_reminder(audaan, smtp):
    audaan.set("First deadline", "2027-01-10 20:00")
    audaan.run("--now", "2027-01-04T12:00Z")
    audaan.play(1, "Ann | Eve | Ann", "Bob | Fay | Bob")
    audaan.play(2, "Ann | Bob | Ann")
    run_at(audaan, SUNDAY_MORNING)
    assert recipients(smtp.messages) == ["ann@club.example", "bob@club.example"]

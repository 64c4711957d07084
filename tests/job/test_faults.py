"""Whatever goes wrong, the workbook is the old or the new, and the next run finishes the work."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sheets_sync.books.folder import BookFolder
from sheets_sync.record.entries import ClosingEntry
from tests.clubs import EVERYONE, assert_settled, recipients

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs signals and resource limits")


@pytest.fixture
def due(joura, smtp):
    joura.run()
    joura.play(1, "Ann | Eve | Ann")
    return joura


def assert_finished_by_the_next_run(club, smtp):
    assert club.run(mail=True)["turn"] == 2
    assert [type(entry) for entry in club.campaign.record.entries] == [ClosingEntry, ClosingEntry]
    once_each = {message["Message-ID"]: message for message in smtp.messages}
    assert recipients(once_each.values()) == EVERYONE
    assert club.book_folder.last_seen().digest == club.campaign.record.digest
    assert not list(club.book_folder.path.glob("outbox/owed/*/mailing"))
    assert not list(club.path.parent.glob("*.tmp"))
    assert_settled(club)


@pytest.mark.long
@pytest.mark.parametrize(
    ("when", "pattern", "turn", "letters"),
    [
        ("before", "*/mailing", 1, 5),
        ("after", "*/mailing", 1, 5),
        ("before", "*/joura-xlsx.xlsx", 1, 5),
        ("after", "*/joura-xlsx.xlsx", 2, 5),
        ("after", "*-turn-2.xlsx", 2, 5),
        ("after", "*/1.done", 2, 5),
        ("before", "*/2.done", 2, 6),  # the one repeat carries the same Message-ID
        ("after", "*/sent/*", 2, 5),
    ],
)
def test_killed(due, smtp, when, pattern, turn, letters):
    command = [sys.executable, "-m", "tests.job.dying", when, pattern, "run", due.path]
    killed = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert due.status()["turn"] == turn
    assert turn == 2 or not smtp.messages
    assert_finished_by_the_next_run(due, smtp)
    assert len(smtp.messages) == letters


@pytest.mark.long
@pytest.mark.parametrize(
    ("room", "flags"),
    [(0.5, []), (0.5, ["--no-mail"]), (1.02, ["--no-mail"])],
    ids=["for the mail", "for the backup", "for the workbook"],
)
def test_out_of_disk(due, smtp, room, flags):
    import resource

    before = due.snapshot()
    limit = (int(room * len(before[0])),) * 2
    job = due.start(
        "run", *flags, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    _, said = job.communicate(timeout=60)
    assert (job.returncode, due.snapshot(), smtp.messages) == (3, before, []), said
    assert "room" in said
    assert_finished_by_the_next_run(due, smtp)


def test_four_at_once(due, smtp):
    jobs = [due.start("run") for _ in range(4)]
    for job in jobs:
        job.communicate(timeout=120)
    assert {job.returncode for job in jobs} in ({0}, {0, 3})
    assert recipients(smtp.messages) == EVERYONE
    assert_finished_by_the_next_run(due, smtp)


def test_a_second_run_does_not_wait_or_mail(due, smtp):
    with due.book_folder.locked():
        assert (due.call("run").exit_code, smtp.messages) == (3, [])
        assert due.status()["turn"] == 1


@pytest.mark.parametrize("lock", ["~${}", ".~lock.{}#"])
def test_open_in_a_program(due, smtp, lock):
    before, backups = due.snapshot(), len(list(due.book_folder.backups.iterdir()))
    due.path.with_name(lock.format(due.path.name)).touch()
    assert [due.call("run").exit_code for _ in range(2)] == [3, 3]
    assert (due.snapshot(), smtp.messages) == (before, [])
    assert len(list(due.book_folder.backups.iterdir())) == backups + 1
    assert len(list(due.book_folder.path.glob("outbox/owed/*"))) == 1
    due.path.with_name(lock.format(due.path.name)).unlink()
    assert_finished_by_the_next_run(due, smtp)


def test_changed_since_it_was_read(due, smtp, monkeypatch):
    keep = BookFolder.back_up

    def keep_while_someone_saves(*arguments):
        due.play(1, "Bob | Fay | Bob")
        return keep(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(BookFolder, "back_up", keep_while_someone_saves)
        assert (due.call("run").exit_code, smtp.messages) == (3, [])
    assert_finished_by_the_next_run(due, smtp)
    assert len(due.campaign.state.games) == 2


def test_permissions_and_a_link_survive_and_the_backup_is_the_old_file(due):
    real, old = due.path, due.path.read_bytes()
    real.chmod(0o640)
    due.path = real.with_name("link.xlsx")
    due.path.symlink_to(real)
    assert due.run()["turn"] == 2
    assert (due.path.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert old in [backup.read_bytes() for backup in due.book_folder.backups.iterdir()]

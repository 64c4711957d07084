import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sheets_sync.base import files
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.books.xlsx import XlsxBook
from tests.books.xlsx.workbooks import bare, job_pages, opened

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, modes or links")

WRITER = """
import os, resource, signal, sys
from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.base.errors import Stop
from tests.books.xlsx.workbooks import job_pages, opened

def die_at(function, call):
    real, calls = getattr(os, function), iter(range(1, 9))
    def dying(*arguments):
        if next(calls) == call:
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments)
    setattr(os, function, dying)

try:
    {fault}
    {action}
except Stop as stop:
    print(stop)
    sys.exit(stop.exit_status)
"""
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"


@pytest.fixture
def book(path):
    return opened(path, bare())


def in_another_process(path, fault, action="opened(sys.argv[1]).write(*job_pages())"):
    command = [sys.executable, "-B", "-c", WRITER.format(fault=fault, action=action), path]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


@posix_only
@pytest.mark.parametrize(
    ("moment", "landed"),
    [(("chown", 1), False), (("fsync", 1), False), (("replace", 1), False), (("fsync", 2), True)],
)
def test_a_kill_leaves_the_old_file_or_the_new_and_the_next_run_tidies(path, book, moment, landed):
    record, views = job_pages()
    old, new = book.export(), book.export([*views, record])
    assert in_another_process(path, f"die_at{moment}").returncode == -signal.SIGKILL
    assert path.read_bytes() == (new if landed else old)
    assert len(list(path.parent.iterdir())) == (1 if landed else 2)
    opened(path).write(*job_pages(2))
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_full_disk_leaves_the_old_file(path, book):
    result = in_another_process(path, FULL_DISK)
    assert (result.returncode, "no room" in result.stdout, result.stderr) == (3, True, "")
    assert path.read_bytes() == book.export()
    assert list(path.parent.iterdir()) == [path]


@posix_only
def test_a_full_disk_leaves_no_half_made_template(path):
    create = "XlsxBook(sys.argv[1]).create(job_pages()[1])"
    result = in_another_process(path, FULL_DISK, create)
    assert (result.returncode, "no room" in result.stdout, result.stderr) == (3, True, "")
    assert not path.exists()


@pytest.mark.parametrize(
    ("lock", "program"), [("~$joura.xlsx", "Excel"), (".~lock.joura.xlsx#", "LibreOffice")]
)
def test_a_file_that_is_open_is_left_alone(path, book, lock, program):
    path.with_name(lock).touch()
    with pytest.raises(TryLater, match=f"open in {program}") as refusal:
        book.write(*job_pages())
    assert str(refusal.value).endswith(lock)
    assert path.read_bytes() == book.export()


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks open files")
def test_a_file_that_windows_holds_open_is_left_alone(path, book):
    with path.open("rb"), pytest.raises(TryLater, match="open in another program"):
        book.write(*job_pages())
    assert path.read_bytes() == book.export()


def test_a_change_since_reading_is_seen_even_with_the_same_size_and_time(path, book):
    before, theirs = path.stat(), path.read_bytes()[::-1]
    path.write_bytes(theirs)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(TryLater, match="changed by someone else"):
        book.write(*job_pages())
    assert path.read_bytes() == theirs
    assert list(path.parent.iterdir()) == [path]


def test_a_file_deleted_since_reading_is_not_brought_back(path, book):
    path.unlink()
    with pytest.raises(TryLater):
        book.write(*job_pages())
    assert not path.exists()


def test_a_book_can_write_twice(path, book):
    book.write(*job_pages(1))
    book.write(*job_pages(2))
    assert opened(path).table("Record").rows == {1: {1: "turn 2"}}


@posix_only
def test_mode_and_owners_survive_but_the_time_moves_on(path, book):
    owners = (
        (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), [os.getegid(), *os.getgroups()][-1])
    )
    os.chown(path, *owners)
    path.chmod(0o660)
    os.utime(path, (0, 0))
    book.write(*job_pages())
    after = path.stat()
    assert (after.st_mode & 0o777, after.st_uid, after.st_gid) == (0o660, *owners)
    assert after.st_mtime > 0


def test_the_time_moves_on_even_on_a_drive_that_has_no_modes(path, book, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    os.utime(path, (0, 0))
    monkeypatch.setattr(os, "chmod", refuse)
    book.write(*job_pages())
    assert path.stat().st_mtime > 0


@posix_only
def test_a_symbolic_link_survives(tmp_path, path, book):
    link = tmp_path / "shortcut.xlsx"
    link.symlink_to(path)
    opened(link).write(*job_pages())
    assert link.is_symlink()
    assert XlsxBook(str(link)).place == book.place
    assert "Record" in opened(path).read()


@posix_only
@pytest.mark.parametrize(("which", "message"), [(0, "xlsx is read-only"), (1, "folder .* is read")])
def test_a_read_only_file_or_folder(path, book, which, message):
    target = (path, path.parent)[which]
    target.chmod(0o555)
    with pytest.raises(Unusable, match=message):
        book.write(*job_pages())
    target.chmod(0o755)
    assert path.read_bytes() == book.export()


@pytest.fixture
def hold(monkeypatch):
    """As on Windows, where a file that some program has open cannot be renamed over."""
    monkeypatch.setattr(files, "OPEN_FILES_ARE_LOCKED", True)
    rename = Path.replace

    def hold(times, meanwhile=lambda: None):
        refusals = iter(range(times))

        def replace(source, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "The file is being used by another process")
            return rename(source, target)

        monkeypatch.setattr(Path, "replace", replace)
        monkeypatch.setattr(files.time, "sleep", lambda _: meanwhile())

    return hold


@pytest.mark.parametrize(
    ("number", "says"), [(errno.EDEADLK, "online only"), (errno.EACCES, "probably Excel")]
)
def test_a_synced_file_that_cannot_be_read_now_is_explained(path, monkeypatch, number, says):
    def refuse(*_):
        raise OSError(number, "refused")

    book = opened(path, bare())
    monkeypatch.setattr(files, "OPEN_FILES_ARE_LOCKED", True)
    monkeypatch.setattr(Path, "open", refuse)
    with pytest.raises(TryLater, match=says):
        book.read()


def test_a_rename_that_windows_refuses_for_a_moment_is_tried_again(path, hold):
    hold(3)
    opened(path, bare()).write(*job_pages())
    assert "Record" in opened(path).titles
    hold(3)
    files.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_held_is_left_as_it_was(path, hold):
    hold(99)
    with pytest.raises(TryLater, match="open in another program"):
        opened(path, bare()).write(*job_pages())
    assert (opened(path).titles, list(path.parent.iterdir())) == (["Results"], [path])


def test_what_the_holder_saves_meanwhile_is_not_overwritten(path, hold):
    hold(1, meanwhile=lambda: path.write_bytes(b"a new game"))
    with pytest.raises(TryLater, match="changed by someone else"):
        opened(path, bare()).write(*job_pages())
    assert path.read_bytes() == b"a new game"

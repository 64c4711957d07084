"""R10: nothing that is typed is wiped, or passed over, unseen."""

import openpyxl

from sheets_sync.books.own_tabs import RECORD, VIEWS
from tests.clubs import FileClub


def test_r10_only_the_jobs_tabs_are_protected_and_with_no_password(tmp_path):
    club = FileClub.from_template(tmp_path / "new.xlsx", "joura", "--example")
    for tabs in (VIEWS, (*VIEWS, RECORD)):
        locks = {sheet.title: sheet.protection for sheet in openpyxl.load_workbook(club.path)}
        assert {title for title, lock in locks.items() if lock.sheet} == set(tabs)
        assert not any(lock.password for lock in locks.values())
        club.run()

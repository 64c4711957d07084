"""R10: nothing that is typed is wiped, or passed over, unseen."""

import openpyxl

from sheets_sync.books.own_tabs import RECORD, VIEWS
from tests.clubs import FileClub, problem_at
from tests.servers.smtp_fixtures import text_of


def test_r10_only_the_jobs_tabs_are_protected_and_with_no_password(tmp_path):
    club = FileClub.from_template(tmp_path / "new.xlsx", "joura", "--example")
    for tabs in (VIEWS, (*VIEWS, RECORD)):
        locks = {sheet.title: sheet.protection for sheet in openpyxl.load_workbook(club.path)}
        assert {title for title, lock in locks.items() if lock.sheet} == set(tabs)
        assert not any(lock.password for lock in locks.values())
        club.run()


def test_r10_a_late_dispatch_goes_out_with_the_next_news_once(club, smtp, discord):
    def news(turn):
        club.run("--through", turn, mail=True)
        letter, (post,) = text_of(smtp.take()[0]), discord.take()
        words = ("Rain", "Snow", "Hail", "Fog")
        assert [word in letter for word in words] == [word in post.text for word in words]
        return [word for word in words if word in letter]

    club.add("Dispatches", "Turn | Text", "1 | Rain falls.", "3 | Fog comes.")
    assert news(0) == ["Rain"]
    club.type("Dispatches", "B2", "Rain fell.")
    club.add("Dispatches", "1 | Snow follows.")
    assert news(1) == ["Snow"]
    club.add("Dispatches", "2 | Hail too.")
    assert news(3) == ["Hail", "Fog"]
    assert news(4) == []


def test_a_dispatch_that_is_cut_short_gets_a_warning(joura):
    joura.add("Dispatches", "Turn | Text", [1, "War! " * 801])
    assert "4,000 characters" in problem_at(joura.run(), "Dispatches!B2")

import pytest

from tests.clubs import FIRST_DEADLINE, MONDAY
from tests.phones import Phones


@pytest.fixture
def playing(imap, smtp):
    def start(club, *flags):
        club.set("First deadline", FIRST_DEADLINE)
        club.run("--now", MONDAY, *flags)
        return Phones(club, imap, smtp)

    return start


@pytest.fixture
def phones(playing, joura):
    return playing(joura)

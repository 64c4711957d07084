import subprocess
import sys

import pytest

from tests.offline.sitecustomize import OffLoopback

# The event is raised by hand, so no packet is sent even if the guard is broken.
EVENT = ("socket.getaddrinfo", "club.example", 443, 0, 0, 0)


def test_tests_cannot_leave_loopback():
    with pytest.raises(OffLoopback):
        sys.audit(*EVENT)


def test_nor_can_the_programs_that_they_start():
    program = f"import sys; sys.audit(*{EVENT})"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "OffLoopback" in done.stderr

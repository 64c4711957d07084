"""Runs `campaign`, and kills it outright just before or after one of its effects.

    python -m tests.job.dying before|after PATTERN ARGUMENTS...

Every effect on disk ends in a rename, so PATTERN names the file that is renamed into place.
"""

import os
import signal
import sys
from fnmatch import fnmatch

from sheets_sync.cli import main

when, pattern = sys.argv.pop(1), sys.argv.pop(1)
replace = os.replace


def replace_and_die(draft, path):
    is_fatal = fnmatch(os.fspath(path), pattern)
    if when == "after" or not is_fatal:
        replace(draft, path)
    if is_fatal:
        os.kill(os.getpid(), signal.SIGKILL)


os.replace = replace_and_die
main()

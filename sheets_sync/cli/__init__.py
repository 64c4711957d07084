"""The `campaign` command. Each command imports what it needs only when it is called."""

import gc
import os
import sys

import click

from sheets_sync import __version__
from sheets_sync.base.errors import Stop
from sheets_sync.cli import (
    amending,
    exporting,
    looking,
    picture,
    running,
    sharing,
    simulating,
    starting,
    terminal,
)
from sheets_sync.cli.computer import console, doctor, private, schedule, setup


class _InOrderOfUse(click.Group):
    """A group whose help lists the commands in the order given, not by the alphabet."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrderOfUse,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    commands=[
        *setup.COMMANDS,
        *starting.COMMANDS,
        *running.COMMANDS,
        *looking.COMMANDS,
        *exporting.COMMANDS,
        *picture.COMMANDS,
        *sharing.COMMANDS,
        *schedule.COMMANDS,
        *doctor.COMMANDS,
        *private.COMMANDS,
        *amending.COMMANDS,
        *simulating.COMMANDS,
    ],
)
@click.version_option(__version__, message="campaign %(version)s")
@click.option("--home", metavar="DIR", help="The home folder, in place of CAMPAIGN_HOME.")
def campaign(home: str | None) -> None:
    """Run a wargame club's map campaign from a shared spreadsheet.

    BOOK is an .xlsx or .xlsm file, or the link of a Google Sheet.

    \b
    Example:
      campaign setup
      campaign run joura.xlsx
    """
    if home:
        os.environ["CAMPAIGN_HOME"] = home


def main() -> None:
    """Run the command line, and turn a crash into a sentence and a report."""
    console.write_readably()
    # A run keeps nearly all that it makes, so looking often for garbage only costs time.
    gc.set_threshold(200_000)
    try:
        # On Windows, click would take "club [2027].xlsx" for a pattern.
        campaign(prog_name="campaign", windows_expand_args=False)
    except Exception as error:
        terminal.echo(_report_crash(error), err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # spares Python one more search as it exits


def _report_crash(error: Exception) -> str:
    """Save the traceback, and return what to tell the organiser."""
    from sheets_sync.base import crash

    fault = f"campaign has a fault of its own ({type(error).__name__}). The workbook is whole."
    report = crash.report(error)
    try:
        file = crash.save(report)
    except Stop:
        return f"{report}\n{fault} Please report this, with the lines above and the workbook."
    return f"{fault} Please report this, with the workbook and the file {file}"

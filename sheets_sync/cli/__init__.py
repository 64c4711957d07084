"""The `campaign` command."""

import gc
import os
import sys
from importlib import import_module

import click

from sheets_sync import __version__
from sheets_sync.base.errors import Stop
from sheets_sync.cli.computer import console

_COMMANDS = {  # in order of use, each with its module and its line of help
    "setup": ("computer.setup", "Answer a few questions, to get a campaign going."),
    "demo": ("starting", "Play three example campaigns, to see what you get."),
    "new": ("starting", "Make a workbook for a new campaign."),
    "run": ("running", "Set up, or close the turn if it is due."),
    "watch": ("running", "For club night: run again and again until Ctrl-C."),
    "check": ("looking", "List problems and missing results. Changes nothing."),
    "status": ("looking", "Show the standings."),
    "verify": ("looking", "Check every die that campaign has rolled."),
    "export": ("sharing", "Save the map, the chronicle or a copy of the workbook."),
    "picture": ("picture", "Draw the campaign on the club's own picture."),
    "news": ("sharing", "Print the latest news, to paste into a chat."),
    "mail": ("sharing", "Send the latest turn's mail again."),
    "schedule": ("computer.schedule", "Make a campaign run by itself, every hour."),
    "doctor": ("computer.doctor", "Try each part of this computer's set-up."),
    "contact": ("computer.private", "List or change players' addresses, which no player sees."),
    "secret": ("computer.private", "Hand a campaign over, or take one on."),
    "reopen": ("amending", "Take back the turn that closed last."),
    "correct": ("amending", "Close earlier turns again, from today's rows."),
    "simulate": ("simulating", "Play the rest of the campaign many times. Changes nothing."),
}


class _LoadedWhenCalled(click.Group):
    """A group that imports no command but the one that is called."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, line) for name, (_, line) in _COMMANDS.items()])


@click.group(
    cls=_LoadedWhenCalled,
    commands=[click.Command(name) for name in _COMMANDS],  # for click to suggest after a typo
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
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
    gc.set_threshold(500_000)
    try:
        # On Windows, click would take "club [2027].xlsx" for a pattern.
        campaign(prog_name="campaign", windows_expand_args=False)
    except Exception as error:
        click.echo(_report_crash(error), err=True)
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

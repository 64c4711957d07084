"""The `schedule` command."""

import os
import sys
import time
from pathlib import Path

import click

from sheets_sync.base import variables
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.computer import run_log, schedulers
from sheets_sync.cli.computer.schedulers import Schedule
from sheets_sync.cli.terminal import Call

# cron and launchd go by the clock, so only these come round evenly.
_INTERVALS = (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440)


def _interval(_: click.Context, __: click.Parameter, minutes: int) -> int:
    if minutes not in _INTERVALS:
        choices = ", ".join(map(str, _INTERVALS))
        raise click.BadParameter(f"it must fit evenly into an hour or a day. Choose from {choices}")
    return minutes


@click.command
@terminal.book_argument
@click.option("--install", is_flag=True, help="Hand it to this computer's scheduler.")
@click.option("--remove", is_flag=True, help="Take it out of the scheduler again.")
@click.option(
    "--every",
    default=60,
    show_default=True,
    metavar="MINUTES",
    callback=_interval,
    help="The time from one run to the next.",
)
@terminal.orders_option
def schedule(
    book_name: str, install: bool, remove: bool, every: int, orders_name: str | None
) -> None:
    """Have this computer run the campaign every hour, so that turns close at their deadlines.

    Without --install or --remove it changes no schedule, and prints a crontab line, or on Windows
    a Task Scheduler command, for you to paste. That line alone goes to standard output.

    \b
    Example:
      campaign schedule joura.xlsx --install
      campaign schedule joura.xlsx --remove
    """
    if install and remove:
        raise click.UsageError("Give --install or --remove, not both.")
    is_printing = not (install or remove)
    with Call(book_name, orders_name, as_json=is_printing).opened() as call:
        orders = call.sources.orders
        if remove:
            _remove(call.book, call)
            return
        plan = plan_for(call, every, orders.place if orders else orders_name)
        if install:
            install_plan(plan, call)
        else:
            _print_line(plan, call)


def plan_for(call: Call, every: int = 60, orders: str | None = None) -> Schedule:
    """The schedule of a campaign that is fit to run by itself. Any other raises a `Stop`.

    With no `orders`, it keeps those of the schedule that was installed before.
    """
    campaign = call.whole_campaign()
    if campaign.state.phase == "finished":
        raise Unusable(
            "The campaign is over, so there is nothing to schedule. "
            "To take out a schedule that it had: `campaign schedule BOOK --remove`."
        )
    if campaign.has_a_live_draft:
        raise NeedsMending(
            "The live draft must be finished first. Keep it moving with `campaign watch BOOK`, "
            "and schedule the campaign afterwards."
        )
    if not campaign.state.is_running or campaign.history.is_reopened:
        raise NeedsMending(
            "Only a campaign that is set up and running can be scheduled. First: "
            f"`campaign run BOOK --through {campaign.state.turn}`."
        )
    if not campaign.deadline:
        raise NeedsMending(
            "With no deadline, a schedule would close each turn as soon as enough players had "
            "played. Fill in First deadline on Settings, and ask again."
        )
    orders = orders or run_log.read(call.book).orders
    require_orders(campaign, orders)
    return Schedule(call.book, campaign.deadline, every, orders)


def require_orders(campaign: Campaign, orders: str | None) -> None:
    """Stop now if runs with this --orders would stop at the deadline."""
    sources = terminal.sources_for(campaign.book, orders).read(campaign.book)
    if reason := sources.lack(campaign.history):
        raise Unusable(
            f"{reason} For a schedule: `campaign schedule BOOK --install --orders FILE`."
        )


def install_plan(plan: Schedule, call: Call) -> None:
    """Hand a schedule to this computer's scheduler, and say what to expect."""
    scheduler = schedulers.for_this_system()
    run_log.note(plan.book)  # which makes the log's folder
    scheduler.install(plan)
    run_log.note(
        plan.book,
        python=sys.executable,
        every=plan.every,
        orders=plan.orders,
        installed_at=int(time.time()),
    )
    call.say(f"This computer now runs the campaign {plan.in_words}. {scheduler.HABITS}")
    _advise(plan, call)
    call.say(
        "To see how it is going: `campaign doctor BOOK`.",
        "To stop it: `campaign schedule BOOK --remove`.",
    )


def _print_line(plan: Schedule, call: Call) -> None:
    scheduler = schedulers.for_this_system()
    run_log.note(plan.book)  # which makes the log's folder
    terminal.echo(scheduler.line(plan))
    call.say(
        f"\n{scheduler.HOW_TO_PASTE}",
        f"The campaign then runs {plan.in_words} while this computer is on.",
    )
    _advise(plan, call)
    call.say("Or, to have it done for you, give the same command with --install.")


def _remove(book: Book, call: Call) -> None:
    """Take a schedule out. The workbook is not read, as it may be finished or gone."""
    scheduler = schedulers.for_this_system()
    if scheduler.is_installed(book):
        scheduler.remove(book)
        call.say("The schedule is removed. Turns now close only when you say: `campaign run BOOK`.")
    else:
        call.say(f"Nothing is scheduled for {book.place}. To list what is: `campaign doctor`.")


def _advise(plan: Schedule, call: Call) -> None:
    call.say(f"What each run says is added to {plan.log}")
    if terminal.sources_for(plan.book, plan.orders).orders:
        call.say(f"Each run reads secret orders from {plan.orders}")
    if warning := unsaved_warning(plan.book):
        call.say(warning)
    elif not os.environ.get(variables.SMTP_URL):
        call.say(
            "No mail server is set up, so mail is only saved. To set one up: `campaign setup BOOK`."
        )


def unsaved_warning(book: Book) -> str:
    """What to do about variables that a scheduled run would lack. Empty if there are none."""
    book_folder = BookFolder(book).path
    names_by_file: dict[Path, list[str]] = {}
    for name in variables.unsaved(book_folder):
        # In the home folder's file, these would replace another campaign's, or be shared with it.
        is_its_own = name in (variables.SECRET, variables.DISCORD_URL)
        file = variables.env_file(book_folder if is_its_own else None)
        if name == variables.SECRET and variables.read(file).get(name):
            continue  # no advice may replace a secret
        names_by_file.setdefault(file, []).append(name)
    if not names_by_file:
        return ""
    copies = " and ".join(
        f"{', '.join(names)} into {file}" for file, names in names_by_file.items()
    )
    return (
        f"A scheduled run does not see this terminal's variables. Copy {copies}, "
        "one NAME=value a line."
    )

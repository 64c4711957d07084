"""The `schedule` command."""

import os
import sys
import time

import click

from rules.words import grouped
from sheets_sync.base import variables
from sheets_sync.base.errors import NeedsMending, Unusable
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.computer import schedulers
from sheets_sync.cli.computer.run_log import RunLog
from sheets_sync.cli.computer.schedulers import Scheduler
from sheets_sync.cli.terminal import Call

# cron and launchd go by the clock, so only these come round evenly.
_INTERVALS = (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30, 60, 120, 180, 240, 360, 480, 720, 1440)


@click.command
@terminal.book_argument
@click.option("--install", is_flag=True, help="Hand it to this computer's scheduler.")
@click.option("--remove", is_flag=True, help="Take it out of the scheduler again.")
@click.option(
    "--every",
    type=click.Choice(_INTERVALS),
    default=60,
    show_default=True,
    metavar="MINUTES",
    help="The time from one run to the next. It must fit evenly into an hour or a day.",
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
    with Call(book_name, orders_name, as_json=not (install or remove)).opened() as call:
        orders = call.sources.orders.place if call.sources.orders else orders_name
        if remove:
            _remove(call)
        elif install:
            install_plan(plan_for(call, every, orders), call)
        else:
            _print_line(plan_for(call, every, orders), call)


def plan_for(call: Call, every: int = 60, orders: str | None = None) -> Scheduler:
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
    orders = orders or RunLog(call.book).notes().orders
    require_orders(campaign, orders)
    return schedulers.for_this_system()(call.book, every, orders, campaign.deadline)


def require_orders(campaign: Campaign, orders: str | None) -> None:
    """Stop now if runs with this --orders would stop at the deadline."""
    sources = terminal.sources_for(campaign.book, orders).read(campaign.book)
    if lack := sources.lack(campaign.history):
        raise Unusable(f"{lack} For a schedule: `campaign schedule BOOK --install --orders FILE`.")


def install_plan(plan: Scheduler, call: Call) -> None:
    """Hand a schedule to this computer's scheduler, and say what to expect."""
    plan.log.note()  # which makes the log's folder
    plan.install()
    now = int(time.time())
    plan.log.note(python=sys.executable, every=plan.every, orders=plan.orders, installed_at=now)
    call.say(f"This computer now runs the campaign {plan.in_words}. {plan.HABITS}")
    _advise(plan, call)
    call.say("To see how it is going: `campaign doctor BOOK`.")
    call.say("To stop it: `campaign schedule BOOK --remove`.")


def _print_line(plan: Scheduler, call: Call) -> None:
    plan.log.note()  # which makes the log's folder
    terminal.echo(plan.line())
    call.say(f"\n{plan.HOW_TO_PASTE}")
    call.say(f"The campaign then runs {plan.in_words} while this computer is on.")
    _advise(plan, call)
    call.say("Or, to have it done for you, give the same command with --install.")


def _remove(call: Call) -> None:
    """Take a schedule out. The workbook is not read, as it may be finished or gone."""
    plan = schedulers.for_this_system()(call.book)
    if plan.is_installed():
        plan.remove()
        call.say("The schedule is removed. Turns now close only when you say: `campaign run BOOK`.")
    else:
        call.say(f"Nothing is scheduled for {plan.book.place}. To list what is: `campaign doctor`.")


def _advise(plan: Scheduler, call: Call) -> None:
    call.say(f"What each run says is added to {plan.log.file}")
    if terminal.sources_for(plan.book, plan.orders).orders:
        call.say(f"Each run reads secret orders from {plan.orders}")
    if warning := unsaved_warning(plan):
        call.say(warning)
    elif not os.environ.get(variables.SMTP_URL):
        remedy = "To set one up: `campaign setup BOOK`."
        call.say(f"No mail server is set up, so mail is only saved. {remedy}")


def unsaved_warning(plan: Scheduler) -> str:
    """What to do about variables that a scheduled run would lack. Empty if there are none."""
    own, shared = variables.env_file(plan.log.folder), variables.env_file()
    names = variables.unsaved(plan.log.folder)
    if variables.read(own).get(variables.SECRET):  # no advice may replace a secret
        names = [name for name in names if name != variables.SECRET]
    # In the home folder's file, these would replace another campaign's, or be shared with it.
    its_own = (variables.SECRET, variables.DISCORD_URL)
    by_file = grouped(names, lambda name: own if name in its_own else shared)
    copies = " and ".join(f"{', '.join(each)} into {file}" for file, each in by_file.items())
    remedy = f"Copy {copies}, one NAME=value a line."
    return f"A scheduled run does not see this terminal's variables. {remedy}" if names else ""

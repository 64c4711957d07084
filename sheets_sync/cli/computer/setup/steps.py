"""The order of `setup`'s questions, and its last steps: starting and scheduling the campaign."""

from contextlib import suppress
from pathlib import Path

from sheets_sync.base import variables
from sheets_sync.base.errors import NeedsMending, Stop
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import picture, running
from sheets_sync.cli.computer import schedule, schedulers
from sheets_sync.cli.computer.secret import whereabouts
from sheets_sync.cli.computer.setup import accounts
from sheets_sync.cli.computer.setup.questions import (
    as_path,
    ask_until_good,
    confirm,
    explain,
    heading,
    say,
)
from sheets_sync.cli.computer.setup.workbook import choose_workbook
from sheets_sync.cli.terminal import Printer
from sheets_sync.news.maps import own_picture
from sheets_sync.news.own_picture import read_picture
from sheets_sync.rulesets.styles_contract import styles_of


def go_through(book_name: str | None) -> None:
    """Ask everything. Each answer takes effect at once, so stopping half way loses nothing."""
    say(
        "A few questions get a campaign going. Press Enter to skip any of them.",
        "You can stop with Ctrl-C, and run this again at any time.",
    )
    chosen = choose_workbook(book_name)
    if chosen is None:
        accounts.set_up_mail()
        say("", "Discord and the schedule need a workbook. When you want one: `campaign setup`.")
        return
    book = chosen.book
    accounts.keep_out_of_other_channels(book, is_new=chosen.is_new)
    accounts.set_up_mail()
    accounts.set_up_discord(book)
    printer = Printer(book.name)
    try:
        with variables.loaded(BookFolder(book).path):
            campaign = Campaign.read(book)
            _ask_for_picture(campaign, printer)
            _offer_schedule(campaign, printer)
    except Stop as stop:
        printer.say(str(stop), "When you are ready, come back to this: `campaign setup BOOK`.")


def _ask_for_picture(campaign: Campaign, printer: Printer) -> None:
    """Raises a `Stop` if territories are to be placed on it, since starting would fix them."""
    own = own_picture(campaign, as_typed=True)
    if own.file.exists():
        return
    heading(
        "The map",
        "Does the club have a picture of its map, painted, drawn or bought? The campaign can be "
        "shown on that. With none, a map is drawn for you.",
    )
    jpeg = ask_until_good("The picture's file", lambda answer: read_picture(Path(as_path(answer))))
    if jpeg is None:
        return
    own.keep(jpeg)
    picture.lay_out(campaign, own, printer)
    if not own.is_under_hexes and not campaign.history.closings:
        raise NeedsMending("Place the territories before the campaign starts, as that fixes them.")


def _offer_schedule(campaign: Campaign, printer: Printer) -> None:
    heading(
        "Running by itself",
        "This computer can look at the workbook every hour, to send reminders and to close each "
        "turn at its deadline.",
    )
    book = campaign.book
    if campaign.record.entries:
        whereabouts(campaign.record)  # stops if this computer lacks the secret
    else:
        _offer_to_start(campaign, printer)
    if schedulers.for_this_system().is_installed(book):
        printer.say("It is scheduled already. To see how that is going: `campaign doctor BOOK`.")
        return
    plan = schedule.plan_for(book)
    if confirm("Run it every hour on this computer?"):
        schedule.install_plan(plan, printer)
    else:
        printer.say("Then close each turn yourself, after its deadline: `campaign run BOOK`.")


def _offer_to_start(campaign: Campaign, printer: Printer) -> None:
    """Do the campaign's set-up, which a schedule never does. Raises a `Stop` if it is not done."""
    if errors := [problem for problem in campaign.problems if problem.is_error]:
        printer.list_problems(errors)
        raise NeedsMending(f"The campaign can start once that is mended in {campaign.book.name}.")
    if campaign.has_a_live_draft:
        raise NeedsMending("This campaign starts with a live draft: `campaign watch BOOK`.")
    if len(styles_of(campaign.ruleset.key)) > 1:
        explain(
            "A style is only a beginning. For your club's own events, missions, money or map, see "
            '"Your own rules" in the manual (docs/own-rules.md): it has a recipe for each wish.'
        )
    explain(
        "First the campaign must start. That fixes the board and the sides, places the players "
        "and tells them. Say no if you want to look through the workbook first."
    )
    if not confirm("Start it now?"):
        raise NeedsMending(f"Open {campaign.book.name} and read its tab Start here.")
    with suppress(SystemExit):  # it has said how it went
        running.run.main([campaign.book.place, "--through", "0"], standalone_mode=False)
    say("")

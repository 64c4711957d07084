"""`new` and `demo`."""

from itertools import chain, count
from pathlib import Path

import click

from sheets_sync import rulesets
from sheets_sync.base.errors import Unusable
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.drawing.blocks import Block
from sheets_sync.job.audience import note_outline
from sheets_sync.schema.text import nearest
from sheets_sync.starter.contents import PlayStyle, contents_of, example_players, styles_of
from sheets_sync.starter.create import NextSeason, create_book

_LARGEST_RADIUS = 40  # 4,921 tiles


def _ruleset_key(_: click.Context, __: click.Parameter, typed: str) -> str:
    if key := rulesets.key_for(typed):
        return key
    raise click.BadParameter(f"choose {' or '.join(rulesets.TITLES)}")


@click.command
@click.argument("rules", metavar="|".join(rulesets.TITLES), callback=_ruleset_key)
@terminal.book_argument
@click.option(
    "--style", metavar="NAME", help="How Conquest is played. Leave it out to see the list."
)
@terminal.number_option(
    "--radius",
    least=1,
    most=_LARGEST_RADIUS,
    help="Rings of tiles around the centre: 2 gives 19 tiles, 3 gives 37 (the usual), 4 gives 61.",
)
@click.option("--example", is_flag=True, help="Fill in a roster, to try things out.")
@click.option(
    "--like", metavar="OLD", help="Start the next season with OLD's players, board and rules."
)
def new(
    rules: str,
    book_name: str,
    style: str | None,
    radius: int | None,
    example: bool,
    like: str | None,
) -> None:
    """Make a workbook, or add its tabs to a Google Sheet that you have shared. Never overwrites.

    \b
    Example:
      campaign new conquest club.xlsx --style empires
      campaign new joura joura.xlsx
      campaign new audaan race.xlsx --radius 2 --example
      campaign new conquest autumn.xlsx --like spring.xlsx
    """
    if like is not None and (style or radius or example):
        raise click.UsageError(
            "--like brings its own rules, board and players. Leave out --style, --radius and "
            "--example."
        )
    if like is not None:
        _next_season(rules, book_name, like)
        return
    with Call(book_name).opened() as call:
        ruleset, chosen = rulesets.load(rules), _chosen_style(rules, style, call)
        players = example_players(chosen) if example else []
        size = radius or chosen.radius_for(len(players))
        create_book(call.book, contents_of(ruleset, chosen, radius=size, players=players))
        advice = chosen.advice_at(size)
        if radius and "Board" in chosen.rows:
            advice += " It has no hexes, so --radius plays no part."
        call.say(
            f"Made {call.book.name} for {ruleset.title}. {advice}",
            "Next: open it and read Start here"
            + ("." if example else ", then type the names on Players.")
            + " To set the campaign up: `campaign run BOOK`.",
        )


def _next_season(rules: str, book_name: str, old_name: str) -> None:
    with Call(old_name).opened() as call:
        old = Campaign.read(call.book)
        if old.ruleset.key != rules:
            raise Unusable(
                f"{old_name} plays {old.ruleset.title}, not {rulesets.TITLES[rules]}. Type "
                f"{old.ruleset.key} in place of {rules}."
            )
        remedy = f"{old_name} cannot be copied as it stands. Mend that first."
        call.stop_at_errors(old.parsed.today.problems, remedy)
    with Call(book_name).opened() as call:
        book = call.book
        NextSeason(old).begin_in(book)
        if not book.link:
            note_outline(Campaign.read(book))
        call.say(
            f"Made {book.name}, with the players, board and rules of {old_name}. Its games, "
            "Owners, deadlines and Report link are left behind, as are your own tabs and columns.",
            "Next: see that Players lists who is playing this time (every Last turn is cleared), "
            "and fill in First deadline on Settings. To set the campaign up: `campaign run BOOK`.",
        )


def _chosen_style(rules: str, typed: str | None, call: Call) -> PlayStyle:
    """The style that was named, or the only one. Otherwise lists them all, and stops."""
    styles, title = styles_of(rules), rulesets.TITLES[rules]
    first = next(iter(styles))
    key = first if typed is None and len(styles) == 1 else (typed or "").strip().casefold()
    if key in styles:
        return styles[key]
    if len(styles) == 1:
        raise Unusable(f"{title} is played in only one way. Leave out --style.")
    rows = [(style.key, style.summary) for style in styles.values()]
    call.show([Block(f"The styles of {title}", (), ("Style", "How it plays"), rows)])
    fault = f'There is no style "{typed}".' if typed else "Choose a style."
    meant = nearest(key, list(styles)) or first
    raise Unusable(f"{fault} For example: `campaign new {rules} BOOK --style {meant}`.")


@click.command
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
def demo(folder: Path | None) -> None:
    """Let a made-up club play each rule set, and leave its workbooks, maps and mail in DIR.

    Each campaign's chronicle is there too, as a web page and as a moving map. No mail is sent.
    DIR defaults to a new folder, campaign-demo.

    \b
    Example:
      campaign demo
    """
    if folder is None:
        names = chain(["campaign-demo"], (f"campaign-demo-{number}" for number in count(2)))
        folder = next(path for path in map(Path, names) if not path.exists())
    with Call().opened() as call:
        from sheets_sync.demo import play

        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Unusable(
                f"{folder} cannot be made: {error.strerror}. Name another folder."
            ) from error
        for key in rulesets.TITLES:
            for line in play(rulesets.load(key), folder):
                call.say(line)
        call.say(
            f"\nOpen the workbooks, maps and chronicles (.html) in {folder}. Each turn's mail is "
            f"in {folder / 'mail'}.",
            "To start your own: `campaign setup`.",
        )

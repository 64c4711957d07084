"""J14, J15: the steps that are taken within an open turn: a live draft's picks, and pairings."""

from dataclasses import replace

from rules.dice import Dice
from rules.rows import Order, PlayerId
from rules.words import counted
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import waited_for_until
from sheets_sync.campaign.review import Review
from sheets_sync.job.closing import Keys
from sheets_sync.record.entries import Interim, store_events, store_rows


def live_step(
    campaign: Campaign, secret: bytes, now: int, *, skip_errors: bool = False
) -> Interim | None:
    """The picks or pairings that are due within the open turn, if there are any."""
    if not (campaign.knows_its_rules and campaign.ruleset.has_pairings):
        return None
    history, ruleset = campaign.history, campaign.ruleset
    is_set_up = bool(history.closings)
    # M8: a pick is public once it is made, but pairings must not give away this turn's orders.
    review = campaign.review if is_set_up else campaign.full_review
    state, inputs = review.state, review.inputs
    if review.setup_errors or (history.is_reopened and is_set_up):
        return None

    until = waited_for_until(campaign)
    is_overdue = until is not None and now >= until
    if review.row_errors and not (is_set_up or skip_errors):
        # A pick cannot be taken back, so none is made for someone whose row is being mended.
        mending = _mending_orders(review)
        rows = [r for r in inputs.rows if not (isinstance(r, Order) and r.player in mending)]
        inputs = replace(inputs, rows=rows)
        is_overdue &= mending.isdisjoint({None, campaign.next_pick})
        if not history.ruleset and any(error.tab == "Dice" for error in review.row_errors):
            return None  # the order is rolled once, and that row may be for it

    keys = Keys(history, secret)
    dice = Dice(keys.of(state.turn))
    journal = ruleset.live.step(state, inputs, dice, is_overdue=is_overdue)
    if not (journal and journal.events):
        return None
    is_first = not history.ruleset
    return Interim(
        turn=state.turn,
        at=now,
        rules=ruleset.key,
        salt=keys.salt,
        settings=review.setup.settings if is_first else {},
        rows=store_rows(review.setup.rows) if is_first else {},
        events=store_events(journal.events),
        secret_orders=review.parsed.has_orders_book,
    )


def _mending_orders(review: Review) -> set[PlayerId | None]:
    """The players who have an order with an error. None stands for one that could be anyone's."""
    faulty = {error.place for error in review.row_errors}
    orders = (row for row in review.due_rows if issubclass(row.tab.row, Order))
    return {row.player for row in orders if row.source.place in faulty}


def foreseen_step(campaign: Campaign, now: int) -> str:
    """What step a run would take now, in words that give no die away. Empty if none."""
    step = live_step(campaign, b"", now)
    if step is None:
        return ""
    if not campaign.history.ruleset:
        return "A run now would roll for the draft order and begin the live draft."
    free_tiles, after = campaign.ruleset.live.free_tiles, campaign.history.after(step).state
    if step.turn == 0:
        picks = len(free_tiles(campaign.state)) - len(free_tiles(after))
        return f"A run now would make {counted(picks, 'pick')}."
    pairings = counted(len(after.paired_games), "pairing")
    return f"The time for challenges is up, so a run now would settle the turn's {pairings}."

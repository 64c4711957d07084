"""C8, C16: what can be given, and how much of it: how that is read, and how it is told."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules.conquest.inputs import ARMY_POINTS, BANNERS, CLAIMS, NOT_STOCKS, SCORE, TILES
from rules.conquest.state import Gift
from rules.conquest.tables import Amount
from rules.rows import Quantity
from rules.words import is_near_miss, listed
from sheets_sync.books.table import Value
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.text import Unreadable, as_text, fold, or_if_meant, quoted, stem, suggestion

# Claims are spent, banners marched and dice rolled one at a time, so these bound a closing's work.
MOST_CLAIMS = 100
MOST_BANNERS_TYPED = 20
MOST_STOCK = 1_000_000
_MOST_DICE = 20
_MOST_SIDES = 100
_MOST_TABLE_ROLLS = 10
_LARGEST = dict.fromkeys(NOT_STOCKS, MOST_CLAIMS)
_LARGEST |= {BANNERS: MOST_BANNERS_TYPED, ARMY_POINTS: 100_000}

_WORDS_FOR_SCORE = dict.fromkeys((stem("victory points"), stem("VP")), SCORE)
BUILT_IN_GIFTS = {stem(word): word for word in (*NOT_STOCKS, SCORE)} | _WORDS_FOR_SCORE
_MISLEADING_STOCKS = {
    stem("points"): "score or army points",
    **dict.fromkeys(map(stem, ("hex", "territory")), "claims, which take tiles"),
}
DICE = re.compile(r"(?P<count>\d{0,9}) ?d ?(?P<sides>\d{1,9})")
_TIMES = re.compile(r" ?[x×*] ?")
_AMOUNT_FIRST = re.compile(r"(?P<amount>[-+]? ?(?:\d[\d.,' ]*+(?:k\b|%)?|[a-z]+ ))(?P<of>.*)")
_AMOUNT_LAST = re.compile(r"(?P<of>.+?)[:= ]+(?P<amount>[-+]? ?\d[\d.,' ]*)")


def table_named(value: Value, context: Context) -> str | None:
    key = stem(as_text(value))
    return None if key in BUILT_IN_GIFTS else context.spellings.get("roll table", {}).get(key)


def read_gift(value: Value, context: Context) -> str:
    """One of the built-in Gives, or a stock."""
    typed = fold(kinds.NAME.read(value, context))
    if not any(map(str.isalpha, typed)):
        remedy = "Type claims, army points, score or a word of your own, such as gold."
        raise Unreadable(f"{quoted(value)} does not say what is given.", remedy)
    gives = BUILT_IN_GIFTS.get(stem(typed), typed)
    if gives in NOT_STOCKS:
        return gives
    stocks = context.spellings.setdefault("stock", {})
    stock = stocks.setdefault(stem(gives), gives)
    if stock == SCORE:
        stocks.update(_WORDS_FOR_SCORE)
        return stock
    slips = (word for word in (*NOT_STOCKS, SCORE) if is_near_miss(stock, word))
    meant = next(slips, _MISLEADING_STOCKS.get(stem(stock)))
    if meant and not context.is_meant(stock):
        message = f"{quoted(value)} would be a stock of your own, like gold (R5)."
        raise Unreadable(message, f"Did you mean {meant}? {or_if_meant(stock)}")
    context.chosen.append(("stock", stock))
    return stock


def _amount(value: Value, context: Context) -> Amount | None:
    """An Amount of Earnings or Roll tables, which goes by the row's Gives."""
    gives = context.row.get("gives")
    if context.row.get("is_a_table"):
        return Amount(numbers.whole(value, 0, _MOST_TABLE_ROLLS, {"roll": 1, "time": 1}))
    amount = amount_of(gives, value)
    if gives == TILES and amount.number > 0:
        remedy = f"Type -{amount.number:g}. To let a player take tiles, give claims."
        raise Unreadable("Tiles can only be given up, so the Amount must be below 0 (C21).", remedy)
    return amount


def no_amount(context: Context) -> None:
    """Only a roll table or a feature can be given with no Amount."""
    row = context.row
    if row.get("gives") and not (row.get("is_a_table") or row.get("is_a_feature")):
        advice = "Type how much under Amount."
        names = context.spellings.get("roll table", {}).values()
        remedy = suggestion(row["gives"], names, advice) if "paid_for" in row else advice
        raise Unreadable(f"This row gives {row['gives']}, but has no Amount.", remedy)


def amount_of(gives: str | None, value: Value) -> Amount:
    """A whole number, a percentage or dice, as far as these suit what is given."""
    amount, unit = _amount_and_unit(value)
    if unit and stem(unit) == stem(gives or ""):
        value = amount
    text = fold(as_text(value))
    size = text.lstrip("-+ ")
    sign = -1 if text.startswith("-") else 1
    if DICE.search(size):
        if gives in NOT_STOCKS:
            raise Unreadable(f"Dice cannot decide {gives} (C8).", "Type a whole number.")
        return _dice_amount(size, sign)
    if size.endswith(("%", "percent", "per cent")):
        if gives not in (ARMY_POINTS, None):
            raise Unreadable("Only army points can be a percentage (C8).", "Type a whole number.")
        return Amount(sign * numbers.percent(size, 1000), is_percent=True)
    largest = _LARGEST.get(gives or "", MOST_STOCK)
    return Amount(numbers.whole(value, -largest, largest))


def _dice_amount(text: str, sign: int) -> Amount:
    """An Amount in dice, from "D3", "2D6 x 10" or "10 x 2D6"."""
    rolled, *factors = sorted(_TIMES.split(text), key=lambda piece: not DICE.fullmatch(piece))
    dice = DICE.fullmatch(rolled)
    if not dice or len(factors) > 1:
        remedy = "Type them as D3, 2D6 or 2D6x10. To add a number, give it a row of its own."
        raise Unreadable(f"{quoted(text)} is not dice that can be rolled here.", remedy)
    count, sides = int(dice["count"] or 1), int(dice["sides"])
    if not (1 <= count <= _MOST_DICE and 2 <= sides <= _MOST_SIDES):
        remedy = f"Use 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides."
        raise Unreadable(f"{quoted(text)} cannot be rolled.", remedy)
    factor = numbers.whole(factors[0], 1, MOST_STOCK) if factors else 1
    if (count, sides) == (1, 66):
        return Amount(sign * factor, dice=2, is_d66=True)
    return Amount(sign * factor, dice=count, sides=sides)


def _amount_and_unit(value: Value) -> tuple[Value, str]:
    """The two parts of "50 gold" or "gold: 50". A bare number has no unit."""
    if not isinstance(value, str):
        return value, ""
    text = fold(as_text(value))
    parts = _AMOUNT_LAST.fullmatch(text) if text[:1].isalpha() else None
    parts = parts or _AMOUNT_FIRST.fullmatch(text)
    return (parts["amount"].strip(), parts["of"].strip()) if parts else (value, "")


def quantity(lowest: int, *built_in: str) -> Kind:
    """So much of a stock that Earnings gives, or of one of these."""

    def read(value: Value, context: Context) -> Quantity:
        stocks = context.spellings.get("stock", {})
        units = stocks | {stem(word): word for word in built_in}
        amount, typed_unit = _amount_and_unit(value)
        unit = units.get(stem(typed_unit))
        meant = stocks if len(built_in) > 1 else units  # a bare number is no army points
        if not typed_unit and len(set(meant.values())) == 1:
            [unit] = set(meant.values())
        if unit is None:
            raise _unknown_stock(value, typed_unit, list(dict.fromkeys(units.values())), context)
        largest = _LARGEST.get(unit, MOST_STOCK)
        return Quantity(numbers.whole(amount, max(lowest, -largest), largest), unit)

    takes = f"a number and {listed([*built_in, 'a stock'], 'or')}"
    return Kind(takes, read, as_text=True, is_telltale=lambda v, _: bool(_amount_and_unit(v)[1]))


def _unknown_stock(value: Value, unit: str, known: list[str], context: Context) -> Unreadable:
    if stem(unit) in context.former_names:
        message = f"Nothing gives {quoted(unit)} any more (R7)."
        remedy = f"If it has a new name, type {unit} beside that, under Was on Earnings."
        return Unreadable(message, f"{remedy} Otherwise change this cell.")
    if unit and BUILT_IN_GIFTS.get(stem(unit)) not in NOT_STOCKS:
        advice = "Add a row on Earnings that gives it, even if its Amount is 0."
        message = f"Nothing on Earnings gives {quoted(unit)} (C8)."
        return Unreadable(message, suggestion(unit, known, advice))
    advice = "Earnings gives no stock, such as gold or score. Add a row there that does."
    if known:
        choices = listed(known, "or", most=8)
        advice = f"Say how much of what, such as 5 {known[0]}. You can use: {choices}."
    return Unreadable(f"{quoted(value)} is not an amount of a stock.", advice)


AMOUNT = Kind(
    f"up to {MOST_CLAIMS} claims, {MOST_BANNERS_TYPED} banners or {MOST_STOCK:,} of a stock; a "
    f"percentage; or up to {_MOST_DICE} dice",
    _amount,
    reads_zero=True,
    as_text=True,
)


def amount_in_words(amount: Amount, gives: str) -> str:
    """So much of something: "1 claim", "5% army points" or "2D6 gold"."""
    is_one = abs(amount.number) == 1 and not (amount.dice or amount.is_percent)
    return f"{amount} {gives.removesuffix('s') if is_one and gives in NOT_STOCKS else gives}"


def quantities(amounts: Mapping[str, int]) -> str:
    """Some stocks in words: "3 score and 120 gold"."""
    return listed(Quantity(amount, stock) for stock, amount in amounts.items())


def gave_or_cost(to_whom: str, gifts: Sequence[Gift]) -> str:
    """The end of a sentence: "gave Ann 10 gold, and cost Ann 5% army points for turn 3"."""
    gains = [_told(gift) for gift in gifts if gift.amount.number >= 0]
    losses = [_told(gift) for gift in gifts if gift.amount.number < 0]
    deeds = (("gave", gains), ("cost", losses))
    return ", and ".join(f"{verb} {to_whom} {listed(each)}" for verb, each in deeds if each)


def _told(gift: Gift) -> str:
    what = amount_in_words(replace(gift.amount, number=abs(gift.amount.number)), gift.gives)
    if gift.is_for_one_game:
        return what if gift.gives == CLAIMS else f"{what} for this game"
    if gift.gives == TILES:
        return f"{what} at the end of turn {gift.turn}"
    return f"{what} for turn {gift.turn}" if gift.gives in NOT_STOCKS else what

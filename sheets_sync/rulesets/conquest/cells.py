"""The kinds of cell that only Conquest has: gifts and their occasions, dice and prices."""

import re
from contextlib import suppress

from rules.conquest.inputs import (
    ARMY_POINTS,
    BANNERS,
    CLAIMS,
    GAME_RESULTS,
    NOT_STOCKS,
    SCORE,
    TILES,
    WIN_BY,
    Amount,
)
from rules.rows import Quantity
from rules.words import is_near_miss, listed
from sheets_sync.books.table import Value
from sheets_sync.rulesets.conquest.conditions import occasion_of_row
from sheets_sync.rulesets.conquest.tallies import find_tally, tally_titles
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.text import (
    Unreadable,
    as_text,
    fold,
    is_zero,
    or_if_meant,
    quoted,
    stem,
    suggestion,
)

# Claims are spent, banners marched and dice rolled one at a time, so these bound a closing's work.
MOST_CLAIMS = 100
MOST_BANNERS_TYPED = 20
_MOST_DICE = 20
_MOST_SIDES = 100
_MOST_STOCK = 1_000_000
_MOST_TABLE_ROLLS = 10
_LONGEST_MOVE = 10
_MOST_MOVE_DICE = 3
_LONGEST_TEXT = 1000
_LARGEST_AMOUNT = {
    CLAIMS: MOST_CLAIMS,
    BANNERS: MOST_BANNERS_TYPED,
    ARMY_POINTS: 100_000,
    TILES: MOST_CLAIMS,
}

_OCCASION = kinds.choice(
    *GAME_RESULTS,
    "game",
    "capture",
    "turn",
    "tile",
    "pairing",
    "everyone",
    everybody="everyone",
    victory="win",
    won="win",
    tie="draw",
    defeat="loss",
    lose="loss",
    lost="loss",
    territory="tile",
    hex="tile",
)
_EACH = re.compile(r"^(each|every|per|an?) ")
_WIN_BY = re.compile(r"(?:wins?|won|victory) by ?(?:at least |>= ?|≥ ?)?(.+?)(?: or more)?")
_BUILT_IN_GIFTS = {stem(word): word for word in (*NOT_STOCKS, SCORE)}
_WORDS_FOR_SCORE = (stem("victory points"), stem("VP"))
_BUILT_IN_GIFTS.update(dict.fromkeys(_WORDS_FOR_SCORE, SCORE))
_MISLEADING_STOCKS = {
    stem("points"): "score or army points",
    **dict.fromkeys(map(stem, ("hex", "territory")), "claims, which take tiles"),
}
_DICE = re.compile(r"(?P<count>\d{0,9}) ?d ?(?P<sides>\d{1,9})")
_TIMES = re.compile(r" ?[x×*] ?")
_AMOUNT_FIRST = re.compile(r"(?P<amount>[-+]? ?(?:\d[\d.,' ]*+(?:k\b|%)?|[a-z]+ ))(?P<of>.*)")
_AMOUNT_LAST = re.compile(r"(?P<of>.+?)[:= ]+(?P<amount>[-+]? ?\d[\d.,' ]*)")


def _new_feature(value: Value, context: Context) -> str:
    if stem(as_text(value)) in map(stem, _OCCASION.choices):
        raise Unreadable(
            f"{quoted(value)} has a meaning of its own on Earnings.", "Give it another name."
        )
    feature: str = kinds.spelt_alike("feature").read(value, context)
    return feature


def _paid_for(value: Value, context: Context) -> str:
    text = as_text(value)
    bare = _EACH.sub("", fold(text))
    if margin := _WIN_BY.fullmatch(bare):
        return f"{WIN_BY}{numbers.whole(margin[1], 1, _MOST_STOCK)}"
    features = context.spellings["feature"]
    if feature := features.get(stem(text)) or features.get(stem(bare)):
        return feature
    with suppress(Unreadable):
        occasion: str = _OCCASION.read(bare, context)
        return occasion
    if tally := find_tally(text, context) or find_tally(bare, context):
        return tally
    advice = (
        f"Type {', '.join(_OCCASION.choices)}, win by a number, a feature from Terrain, or the "
        "title of a column that you have added to Results or Orders."
    )
    titles = (title for title, _ in tally_titles(context))
    remedy = suggestion(text, (*_OCCASION.choices, *features.values(), *titles), advice)
    raise Unreadable(f"Nothing is earned for {quoted(value)}.", remedy)


def _gives(value: Value, context: Context) -> str:
    """A Gives of Earnings."""
    if table := _table_named(value, context):
        context.row["is_a_table"] = True
        return table
    gives = _gift(value, context)
    if (paid_for := occasion_of_row(context)) in ("everyone", "pairing"):
        tables = context.spellings.get("roll table", {}).values()
        advice = "Add a table on Roll tables, and type its name here."
        message = f"A row for {paid_for} must give a roll table, and {gives} is not one (C16)."
        raise Unreadable(message, suggestion(gives, tables, advice))
    return gives


def _table_gives(value: Value, context: Context) -> str:
    """A Gives of Roll tables."""
    context.row["gives"] = ""  # so that a fault here is not taken for a blank by Amount
    typed, features = as_text(value), context.spellings["feature"]
    if feature := features.get(stem(typed)):
        context.row["is_a_feature"] = True
        return feature
    if table := _table_named(value, context):
        message = f"A roll table cannot give a roll on {table} (C19)."
        raise Unreadable(message, f"Give {table} on a row of Earnings, or copy its rows here.")
    is_known = stem(typed) in (*context.spellings.get("stock", ()), *_BUILT_IN_GIFTS)
    for feature in () if is_known or context.is_meant(typed) else features.values():
        if is_near_miss(typed, feature):
            remedy = f"Did you mean {feature}? {or_if_meant(typed)}"
            raise Unreadable(f"{quoted(value)} would be a new stock, like gold (R5).", remedy)
    return _gift(value, context)


def _table_named(value: Value, context: Context) -> str | None:
    key = stem(as_text(value))
    return None if key in _BUILT_IN_GIFTS else context.spellings.get("roll table", {}).get(key)


def _gift(value: Value, context: Context) -> str:
    """One of the built-in Gives, or a stock."""
    typed = fold(kinds.NAME.read(value, context))
    if not any(map(str.isalpha, typed)):
        raise Unreadable(
            f"{quoted(value)} does not say what is given.",
            "Type claims, army points, score or a word of your own, such as gold.",
        )
    gives = _BUILT_IN_GIFTS.get(stem(typed), typed)
    if gives in NOT_STOCKS:
        return gives
    stocks = context.spellings.setdefault("stock", {})
    stock = stocks.setdefault(stem(gives), gives)
    if stock == SCORE:
        stocks.update(dict.fromkeys(_WORDS_FOR_SCORE, SCORE))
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
    if context.row.get("is_a_feature"):
        if fold(as_text(value)) in ("0", "1"):
            return None
        raise Unreadable(f"A tile has {gives} or not, so it takes no Amount.", "Clear this cell.")
    amount = _amount_of(gives, value)
    if gives == TILES and amount.number > 0:
        raise Unreadable(
            "Tiles can only be given up, so the Amount must be below 0 (C21).",
            f"Type -{amount.number:g}. To let a player take tiles, give claims.",
        )
    return amount


def _table_amount(value: Value, context: Context) -> Amount | None:
    if "gives" in context.row:
        return _amount(value, context)
    if is_zero(value):
        return None
    raise Unreadable("This Amount is not of anything.", "Fill in Gives, or clear this cell.")


def no_amount(context: Context) -> None:
    """Only a roll table or a feature can be given with no Amount."""
    row = context.row
    if row.get("gives") and not (row.get("is_a_table") or row.get("is_a_feature")):
        advice = "Type how much under Amount."
        names = context.spellings.get("roll table", {}).values()
        remedy = suggestion(row["gives"], names, advice) if "paid_for" in row else advice
        raise Unreadable(f"This row gives {row['gives']}, but has no Amount.", remedy)


def _amount_of(gives: str | None, value: Value) -> Amount:
    amount, unit = _amount_and_unit(value)
    if unit and stem(unit) == stem(gives or ""):
        value = amount
    text = fold(as_text(value))
    size = text.lstrip("-+ ")
    sign = -1 if text.startswith("-") else 1
    if _DICE.search(size):
        if gives in NOT_STOCKS:
            raise Unreadable(f"Dice cannot decide {gives} (C8).", "Type a whole number.")
        return _dice_amount(size, sign)
    if size.endswith(("%", "percent", "per cent")):
        if gives not in (ARMY_POINTS, None):
            raise Unreadable("Only army points can be a percentage (C8).", "Type a whole number.")
        return Amount(sign * numbers.percent(size, 1000), is_percent=True)
    largest = _LARGEST_AMOUNT.get(gives or "", _MOST_STOCK)
    return Amount(numbers.whole(value, -largest, largest))


def counting(lowest: int) -> Kind:
    """C16: Per or Most."""
    number = kinds.whole_or_blank(0, _MOST_STOCK)

    def read(value: Value, context: Context) -> int | None:
        if number.read(value, context) is None:
            return None
        if context.row.get("paid_for") == "everyone":
            message = "A row for everyone is rolled once a turn, so it has no Per or Most (C16)."
            raise Unreadable(message, "Clear this cell.")
        return numbers.whole(value, lowest, _MOST_STOCK)

    return Kind(f"{lowest} to {_MOST_STOCK:,}", read, reads_zero=True)


def _clubs_text(value: Value, context: Context) -> str | None:
    if len(as_text(value)) > _LONGEST_TEXT:
        message = f"This Text has more than the limit of {_LONGEST_TEXT:,} characters."
        raise Unreadable(message, "Shorten it.")
    text: str | None = kinds.prose(2 * _LONGEST_TEXT).read(value, context)
    return text


def _dice_amount(text: str, sign: int) -> Amount:
    """An Amount in dice, from "D3", "2D6 x 10" or "10 x 2D6"."""
    rolled, *factors = sorted(_TIMES.split(text), key=lambda piece: not _DICE.fullmatch(piece))
    dice = _DICE.fullmatch(rolled)
    if not dice or len(factors) > 1:
        raise Unreadable(
            f"{quoted(text)} is not dice that can be rolled here.",
            "Type them as D3, 2D6 or 2D6x10. To add a number, give it a row of its own.",
        )
    count, sides = int(dice["count"] or 1), int(dice["sides"])
    if not (1 <= count <= _MOST_DICE and 2 <= sides <= _MOST_SIDES):
        raise Unreadable(
            f"{quoted(text)} cannot be rolled.",
            f"Use 1 to {_MOST_DICE} dice, of 2 to {_MOST_SIDES} sides.",
        )
    factor = numbers.whole(factors[0], 1, _MOST_STOCK) if factors else 1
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


def _quantity(lowest: int, *built_in: str) -> Kind:
    """So much of a stock that Earnings gives, or of one of these."""

    def read(value: Value, context: Context) -> Quantity:
        stocks = context.spellings.get("stock", {})
        units = stocks | {stem(word): word for word in built_in}
        amount, typed_unit = _amount_and_unit(value)
        unit = units.get(stem(typed_unit))
        meant = stocks if len(built_in) > 1 else units  # a bare number is no army points
        if not typed_unit and len(set(meant.values())) == 1:
            [unit] = set(meant.values())
        if unit is None and stem(typed_unit) in context.former_names:
            message = f"Nothing gives {quoted(typed_unit)} any more (R7)."
            remedy = f"If it has a new name, type {typed_unit} beside that, under Was on Earnings."
            raise Unreadable(message, f"{remedy} Otherwise change this cell.")
        if unit is None:
            raise _unknown_stock(value, typed_unit, list(dict.fromkeys(units.values())))
        largest = _LARGEST_AMOUNT.get(unit, _MOST_STOCK)
        return Quantity(numbers.whole(amount, max(lowest, -largest), largest), unit)

    takes = f"a number and {listed([*built_in, 'a stock'], 'or')}"
    return Kind(takes, read, as_text=True, is_telltale=_has_a_unit)


def _has_a_unit(value: Value, _: Context) -> bool:
    return bool(_amount_and_unit(value)[1])


def _unknown_stock(value: Value, typed_unit: str, units: list[str]) -> Unreadable:
    advice = "Add a row on Earnings that gives it, even if its Amount is 0."
    if not typed_unit or _BUILT_IN_GIFTS.get(stem(typed_unit)) in NOT_STOCKS:
        if units:
            choices = listed(units, "or", most=8)
            advice = f"Say how much of what, such as 5 {units[0]}. You can use: {choices}."
        else:
            advice = "Earnings gives no stock, such as gold or score. Add a row there that does."
        return Unreadable(f"{quoted(value)} is not an amount of a stock.", advice)
    return Unreadable(
        f"Nothing on Earnings gives {quoted(typed_unit)} (C8).",
        suggestion(typed_unit, units, advice),
    )


def _move(value: Value, context: Context) -> int | str:
    """M3: steps, or dice."""
    text = fold(as_text(value)).removesuffix(" steps")
    if not _DICE.search(text):
        return numbers.whole(value, 0, _LONGEST_MOVE, {"step": 1})
    dice = _DICE.fullmatch(text)
    count, sides = (int(dice["count"] or 1), int(dice["sides"])) if dice else (0, 0)
    if not (1 <= count <= _MOST_MOVE_DICE and 2 <= sides <= 6):
        raise Unreadable(
            f"{quoted(value)} cannot be rolled for a march (M3).",
            f"Type up to {_MOST_MOVE_DICE} dice of 2 to 6 sides, such as D3, D6 or 2D6.",
        )
    return str(Amount(1, dice=count, sides=sides))


NEW_FEATURE = Kind("text", _new_feature, as_text=True, introduces="feature")
PAID_FOR = Kind(
    f"{', '.join(_OCCASION.choices)}, win by N, a feature or a tally", _paid_for, _OCCASION.choices
)
GIVES = Kind(
    "claims, army points, banners, tiles, score, a stock of your own, or a roll table",
    _gives,
    (CLAIMS, SCORE, ARMY_POINTS, BANNERS, TILES),
    introduces="stock",
    introduces_in=lambda row: bool(row.gives_a_stock),
)
TABLE_GIVES = GIVES._replace(
    takes="claims, army points, banners, tiles, a stock or a feature", read=_table_gives
)
AMOUNT = Kind(
    f"up to {MOST_CLAIMS} claims, {MOST_BANNERS_TYPED} banners or {_MOST_STOCK:,} of a stock; a "
    f"percentage; or up to {_MOST_DICE} dice",
    _amount,
    reads_zero=True,
    as_text=True,
)
TABLE_AMOUNT = AMOUNT._replace(read=_table_amount)
DEFENDER_POINTS = Kind(
    "a whole number or a percentage", lambda value, _: _amount_of(ARMY_POINTS, value), as_text=True
)
CLUBS_TEXT = Kind(
    f"up to {_LONGEST_TEXT:,} characters", _clubs_text, reads_nothing=True, as_text=True
)
NEEDS = kinds.whole_or_blank(1, 30)._replace(as_text=True)
PRICE = _quantity(0, CLAIMS)
SPENDING = _quantity(1)
ADDITION = _quantity(-_MOST_STOCK, CLAIMS, ARMY_POINTS, BANNERS)
MOVE = Kind(f"0 to {_LONGEST_MOVE}, or dice such as D3 or 2D6", _move, reads_zero=True)

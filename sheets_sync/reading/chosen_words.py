"""R5, R7: words of the club's own choosing, which outlast a slip or a change of name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from rules.problems import Problem
from rules.rows import Player
from rules.words import is_near_miss, listed
from sheets_sync.reading.rows import ChosenWord, RawRow
from sheets_sync.rulesets.contract import AnyRuleSet, Setup
from sheets_sync.schema.declarations import Context, Spellings, TabSchema
from sheets_sync.schema.text import fold, or_if_meant, quoted, stem


def near_misses(
    of_players: Sequence[ChosenWord],
    of_rules: Sequence[ChosenWord],
    seated: Collection[Player],
    context: Context,
) -> Iterator[Problem]:
    """An error for each word that is one slip away from another of its kind, at the rarer one."""
    chosen = [*of_players, *of_rules]
    uses = Counter(fold(each.word) for each in chosen)
    ruled = {fold(each.word) for each in of_rules}
    settled = {fold(player.side_name or player.side) for player in seated}
    alike: defaultdict[object, dict[str, ChosenWord]] = defaultdict(dict)
    for each in (each for each in chosen if not context.is_meant(each.word)):
        kind = "stock" if each.kind == "roll table" else each.kind  # both stand under Gives
        alike[kind, fold(each.word)[:1]].setdefault(fold(each.word), each)

    for words in alike.values():
        for pair in combinations(words, 2):
            # As typed, since only its capital marks off the B of TeamB.
            if not is_near_miss(*(words[word].word for word in pair)):
                continue
            ranked = sorted(pair, key=lambda word: (words[word].kind != "roll table", -uses[word]))
            usual, slip = (words[word] for word in ranked)
            if slip.kind == "army" and ruled.isdisjoint(pair):
                continue
            if slip.kind == "side" and settled.issuperset(pair):
                continue
            yield slip.source.error(
                slip.field,
                f"{quoted(slip.word)} is nearly the {usual.kind} {quoted(usual.word)} in "
                f"{usual.source.cell(usual.field)} (R5).",
                f"Spell the two alike. {or_if_meant(slip.word)}",
            )


def unplayed_armies(of_rules: Sequence[ChosenWord], players: Sequence[Player]) -> Iterator[Problem]:
    """A warning for each tab that names armies which nobody plays, unless it lists everyone's."""
    played = {fold(player.army) for player in players}
    by_tab: defaultdict[str, dict[str, ChosenWord]] = defaultdict(dict)
    for each in (each for each in of_rules if each.kind == "army"):
        by_tab[each.source.tab].setdefault(fold(each.word), each)
    for armies in by_tab.values():
        unplayed = [each for army, each in armies.items() if army not in played]
        if unplayed and not (unplayed[0].field == "army" and played <= armies.keys()):
            yield unplayed[0].source.warning(
                unplayed[0].field,
                f"Nobody plays {listed((each.word for each in unplayed), 'or', most=5)} (R5).",
                "If someone does, type it under Army on Players.",
            )


def names_introduced(ruleset: AnyRuleSet, setup: Setup) -> Spellings:
    """The features and stocks that a recorded set-up has, as it spells them."""
    spellings: Spellings = {}
    for tab in ruleset.rule_tabs:
        for column in tab.columns:
            if column.kind and column.kind.introduces:
                rows = filter(column.kind.introduces_in, setup.of(tab.row))
                names = (getattr(row, column.field) for row in rows)
                group = spellings.setdefault(column.kind.introduces, {})
                group.update({stem(name): name for name in names})
    return spellings


def keep_spellings(recorded: Spellings, context: Context) -> None:
    """Spell today's names as they were recorded. What has been built and earned goes by that."""
    context.former_names = {key for names in recorded.values() for key in names}
    for group, names in recorded.items():
        today = context.spellings.get(group, {})
        today.update({key: names[key] for key in names if stem(today.get(key, "")) == key})


def learn_former_names(
    tab: TabSchema, raws: Sequence[RawRow], context: Context
) -> Iterator[Problem]:
    """R7: wherever a word under Was is still typed, it is to mean the name beside it."""
    naming = [(c, c.kind.introduces) for c in tab.columns if c.kind and c.kind.introduces]
    for raw in (raw for raw in raws if "was" in raw.cells and not raw.is_above_header):
        column, group = naming[0]
        new = raw.tried(column.field, context)
        names = context.spellings.get(group, {})
        for old in raw.tried("was", context) or ():
            if new not in names.values():
                message = "Only a stock or a feature can take over from an old name (R7)."
                yield raw.source.error("was", message, "Clear this cell.")
            elif names.setdefault(stem(old), new) != new:
                message = f"{quoted(old)} is still in the rules, so it is no old name (R7)."
                remedy = f"Rename it on every row of {tab.title}, or clear this cell."
                yield raw.source.error("was", message, remedy)

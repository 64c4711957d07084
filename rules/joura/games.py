"""G1, G6, J6: the games that count in Joura."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from rules.dice import Dice
from rules.events import Journal
from rules.games import Agreements, Duel, not_yet_played, played_games
from rules.joura.inputs import JouraInputs, JouraReport
from rules.joura.state import JouraState
from rules.occasions import game_occasion, pairing_occasion
from rules.problems import Problem
from rules.reports import errors_on, tell_apart
from rules.rows import PlayerId
from rules.table_dice import TableDice
from rules.territory.state import Pairing
from rules.territory.unplayed import (
    Lapsed,
    challenges_reported,
    lapses,
    to_be_settled,
    unplayed_winner,
)
from rules.words import counted

JouraGame = Duel[JouraReport]


def counted_games(state: JouraState, inputs: JouraInputs) -> tuple[list[JouraGame], list[Problem]]:
    reports = inputs.of(JouraReport)
    reported, problems = played_games(reports, state, inputs, _agreements(inputs), state.pairings)
    so_far: Counter[PlayerId] = Counter()
    games = []
    for game in reported:
        if errors := list(_cannot_count(game, so_far, inputs)):
            problems += errors
        else:
            games.append(game)
            so_far.update(game.players)
    places = challenges_reported(state.pairings, (game.players for game in games))
    problems += [
        game.first.source.warning(
            "opponent",
            f"{inputs.roster.listed(game.players)} were not paired for this game (J6).",
            "It counts all the same. If the names or the Turn are a slip, mend them.",
        )
        for game, place in zip(games, places, strict=True)
        if place is None
    ]
    return games, problems


def late_games(state: JouraState, inputs: JouraInputs) -> tuple[list[JouraGame], list[Problem]]:
    """G9: they report no pairing, and have been held against their own turn's limit."""
    games, problems = played_games(inputs.late, state, inputs, _agreements(inputs))
    return games, problems + [error for g in games for error in _cannot_count(g, Counter(), inputs)]


def tell_games(
    journal: Journal[JouraState],
    inputs: JouraInputs,
    reported: Sequence[JouraGame],
    dice: Dice,
    table: TableDice,
) -> list[JouraGame]:
    """Tell the reported games, then what each other pairing counts as (G6). Returns all games."""
    state, occasions = journal.state, journal.occasions
    unreported = unreported_pairings(state, reported)
    played = [game_occasion(_series(g.players), g.players, g.reports, [g.winner]) for g in reported]
    unplayed = [pairing_occasion(_series(p.players), p.players, n) for n, p in unreported.items()]
    occasions.meet([*played, *unplayed])

    # A late game is named last, so that it moves no die of the turn's own games.
    with_occasions = list(zip(reported, played, strict=True))
    for game, occasion in sorted(with_occasions, key=lambda each: bool(each[0].first.late)):
        occasions.name(occasion, count(1 if occasions.key_is_public else game.first.dice_number))
    games = [replace(game, dice_label=occasion.name) for game, occasion in with_occasions]
    for game in games:
        journal.tell(game, "J6, G9" if game.first.late else "J6", game.players, game.outcome)
    so_far = Counter(player for game in reported if not game.first.late for player in game.players)
    for pairing, occasion in zip(unreported.values(), unplayed, strict=True):
        one, other = pairing.players
        label = occasions.name(occasion, count(1))
        is_one_too_many = max(so_far[one], so_far[other]) >= inputs.settings.games_per_turn
        if is_one_too_many or lapses(pairing, state, inputs):
            journal.tell(Lapsed(pairing), "G6", pairing.players)
            continue
        winner = unplayed_winner(journal, inputs, pairing, label, dice, table)
        row = JouraReport(turn=state.turn, player=one, opponent=other, winner=winner)
        games.append(Duel([row], winner, unplayed=True, dice_label=label))
        so_far.update(pairing.players)
        journal.tell(games[-1], "G6", pairing.players, games[-1].outcome)
    return games


def without_a_winner(
    state: JouraState, inputs: JouraInputs, reported: Sequence[JouraGame]
) -> Iterator[Problem]:
    """G2: a warning for each game on Results that has no result."""
    settled = to_be_settled(unreported_pairings(state, reported).values(), state, inputs)
    games, _ = tell_apart(inputs.of(JouraReport), state.pairings, inputs.roster, asks=inputs.asks)
    return not_yet_played((row for rows in games for row in rows), inputs.roster, settled)


def unreported_pairings(state: JouraState, reported: Sequence[JouraGame]) -> dict[int, Pairing]:
    """The pairings that none of the games reports, by their places."""
    on_time = (game.players for game in reported if not game.first.late)
    places = set(challenges_reported(state.pairings, on_time))
    return {place: each for place, each in enumerate(state.pairings) if place not in places}


def _series(players: Sequence[PlayerId]) -> str:
    """Each two players' games are numbered by themselves."""
    return " v ".join(sorted(players))


def targets_row(game: JouraGame) -> JouraReport | None:
    """G1: the winner's own row if it has Targets, else the last that has."""
    rows = [report for report in game.reports if report.targets]
    own = [report for report in rows if report.player == game.winner]
    return (own or rows)[-1] if rows else None


def _agreements(inputs: JouraInputs) -> Agreements[JouraReport]:
    return {
        "massacre": lambda report: report.massacre,
        "conceded": lambda report: report.conceded,
        "mission": lambda report: report.is_planet_strike,
        "dice": lambda report: (inputs.settings.table_dice and tuple(sorted(report.dice))) or None,
    }


def _cannot_count(
    game: JouraGame, so_far: Counter[PlayerId], inputs: JouraInputs
) -> Iterator[Problem]:
    roster, limit = inputs.roster, inputs.settings.games_per_turn
    player, opponent = (roster[who] for who in game.players)
    if player.side == opponent.side:
        yield from errors_on(
            game.reports,
            "opponent",
            f"{player.name} and {opponent.name} are allies, so this game cannot count (J6).",
            "Mend the names, or delete the row.",
        )
    elif over := [who for who in game.players if so_far[who] >= limit]:
        yield from errors_on(
            game.reports,
            "player" if over[0] == player.id else "opponent",
            f"This game takes {roster.listed(over)} over the limit of "
            f"{counted(limit, 'game')} a turn (J6).",
            "Mend its Turn, delete the row, or raise Games per turn on Settings.",
        )

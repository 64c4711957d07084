"""C4–C7: the order, pairings, army sizes and results."""

from rules.conquest.armies import Paired, Size
from rules.conquest.games import Game
from rules.events import Event
from sheets_sync.rulesets.news import result_told
from sheets_sync.rulesets.wording import Wording, log_only, place, who, wording_of


@wording_of.register
def _game(game: Game, event: Event) -> Wording:
    margin = f" by {game.margin:g}" if game.margin else ""
    stake = f", with {place(game.stake)} at stake" if game.stake else ""
    return result_told(game.players, game.winners, margin + stake, is_unplayed=not game.rows)


@wording_of.register
def _paired(fact: Paired, event: Event) -> Wording:
    pairing = fact.pairing
    challenger, stake = who(pairing.challenger), place(pairing.stake or "")
    if not pairing.is_a_game:
        company = f", along with {who(*event.players[1:])}" if event.players[1:] else ""
        return log_only(f"{challenger} attacks {stake} unopposed{company}, so there is no game.")

    defender = who(pairing.defender) if pairing.defender else ""
    if not pairing.stake:
        game = f"{challenger} challenges {defender}"
    elif pairing.others:
        game = f"{who(pairing.challenger, *pairing.others)} fight for {stake}"
        game += f", which {defender} defends" if defender else ""
    else:
        game = f"{challenger} attacks {stake}, which {defender} defends"
    if not any(size.parts for size in fact.sizes.values()):
        return log_only(f"{game}: {pairing.points[0]} points each.")
    sizes = (f"{who(player)} {_size_in_words(size)}" for player, size in fact.sizes.items())
    return log_only(f"{game}. Points: {'; '.join(sizes)}.")


def _size_in_words(size: Size) -> str:
    """An army's size, with how it is made up: "2150 (2000 + 100 for land + 50 for Output)"."""
    parts = [
        f"{'−' if points < 0 else '+'} {round(float(abs(points)), 2):.10g} for {why}"
        for why, points in size.parts.items()
    ]
    return f"{size.points} ({size.game_points} {' '.join(parts)})" if parts else str(size.points)

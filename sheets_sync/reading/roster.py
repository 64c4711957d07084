"""G4: matching today's players and sides to those that are seated. A side cannot be left."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rules.problems import Problem, Source
from rules.rows import Player, PlayerId
from rules.words import grouped, listed
from sheets_sync.base.addresses import is_address, without_addresses
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.text import fold, quoted


def identify(today: Sequence[Player], known: Sequence[Player]) -> list[Player]:
    """Give each row the id of the known player whose name it has, or has among its Aliases.

    `known` has the latest roster first. Anyone else is new, and gets an id never used before.
    """
    latest = {player.id: player for player in reversed(known)}
    present_names = [player for player in known if latest[player.id] is player]
    unclaimed = set(latest)
    ids: dict[int, PlayerId] = {}
    for bearers in (present_names, known):
        by_name = {fold(player.name): player.id for player in reversed(bearers)}
        for place, player in enumerate(today):
            for name in (player.name, *player.aliases):
                if place not in ids and by_name.get(fold(name)) in unclaimed:
                    ids[place] = by_name[fold(name)]
                    unclaimed.remove(ids[place])
    for place, player in enumerate(today):
        ids[place] = ids.get(place) or _unused_id(player.name, [*latest, *ids.values()])
    return [replace(player, id=ids[place]) for place, player in enumerate(today)]


def _unused_id(name: str, used: Collection[PlayerId]) -> PlayerId:
    while name in used:
        name += "+"
    return name


def check_roster(
    tab: TabSchema, today: Sequence[Player], seated: Collection[Player], top: Source
) -> Iterator[Problem]:
    """What is wrong with the Players tab as a whole. `seated` is as last recorded."""
    if not seated and sum(player.plays_in(1) for player in today) < 2:
        message = "A campaign needs at least two players."
        yield top.error("name", message, "Type one name a row on Players.")
    yield from _clashing_names(today)
    by_id = {player.id: player for player in today}
    for before in seated:
        if before.id in by_id:
            yield from tab.changes_to_read_once(before, by_id[before.id])
        else:
            yield top.error(
                "name",
                f"{before.name} is in the campaign, but no longer on Players.",
                f"For a new name or a substitute, put {before.name} under Aliases in the new row. "
                "For a drop-out, put the row back and fill in Last turn.",
            )


def addresses_out_of_place(today: Sequence[Player], known: Sequence[Player]) -> Iterator[Problem]:
    """Those under Player, and what is none under Email. No cell is quoted, as all see Problems."""
    published = {player.name for player in known}  # for ever, so such a name may as well stay
    for player in today:
        if player.name not in published and without_addresses(player.name) != player.name:
            message = "Everyone sees a player's name, so it cannot hold an address."
            yield player.source.error("name", message, "Type only their name here.")
        if player.email and not is_address(player.email):
            message = f"This is not an email address, so {player.name} gets no mail."
            remedy = "Type one address, such as ann@club.example."
            yield player.source.warning("email", message, remedy)


def _clashing_names(players: Sequence[Player]) -> Iterator[Problem]:
    holders: dict[str, Player] = {}
    names = [("name", p, p.name) for p in players]
    for field, player, name in names + [("aliases", p, a) for p in players for a in p.aliases]:
        holder = holders.setdefault(fold(name), player)
        if holder is not player:
            message = f"{quoted(name)} also stands for the player in {holder.source.cell('name')}."
            remedy = "Give each player names of their own, such as Ann B and Ann C."
            yield player.source.error(field, message, remedy)
        elif fold(name) in ("draw", "outsider"):
            message = f"{quoted(name)} has a meaning of its own on Results."
            yield player.source.error(field, message, "Add an initial.")


def identify_sides(
    today: Sequence[Player], seated: Sequence[Player], *, may_be_blank: bool
) -> tuple[list[Player], list[Problem]]:
    """Give each player the side under which it was first seated, and its name today.

    With `may_be_blank`, a player with no Side is a side of their own, under their name (C2).
    """
    typed = {player.id: player.side or (player.name if may_be_blank else "") for player in today}
    before = {player.id: player for player in seated if typed.get(player.id)}
    old_names = {player.side: player.side_name or player.side for player in seated}
    members = grouped(before.values(), lambda player: player.side)
    new_names = {side: {fold(typed[p.id]) for p in members[side]} for side in members}
    # A side keeps its name while anyone has that, or takes the one that all its players now have.
    sides = {fold(old_names[s]): s for s in members if fold(old_names[s]) in new_names[s]}
    for side, names in new_names.items():
        if len(names) == 1:
            sides.setdefault(min(names), side)

    problems = []
    for player in (player for player in today if player.id in before):
        name, side = fold(typed[player.id]), before[player.id].side
        if sides.get(name) != side:
            was = old_names[side]
            message = (
                f"{player.name} was seated on the side {was}, and players cannot change sides."
            )
            remedy = f"Type {was} again."
            allies = {ally.id for ally in members[side] if fold(typed[ally.id]) != name}
            if allies and name not in sides:
                others = listed((ally.name for ally in today if ally.id in allies), most=5)
                remedy += f" To rename the side, give {others} the new name too."
            problems.append(player.source.error("side", message, remedy))

    shown: dict[str, str] = {}
    # One cell typed in lower case does not respell a side.
    for name in sorted(typed.values(), key=lambda name: name not in old_names.values()):
        if name and fold(name) not in sides:
            sides[fold(name)] = _unused_id(name, {*old_names, *sides.values()})
        shown.setdefault(sides.get(fold(name), ""), name)

    def on_their_side(player: Player) -> Player:
        side = sides.get(fold(typed[player.id]), "")
        return replace(player, side=side, side_name="" if shown[side] == side else shown[side])

    return list(map(on_their_side, today)), problems

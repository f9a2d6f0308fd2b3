"""Opening positions. Ann plays Blue and Bob plays Red."""

from contextlib import contextmanager

import pytest

from engine.core.refusals import Illegal
from engine.core.table import Rolled
from tests.play import Game, beam, system


def club(preset="full-thrust"):
    game = Game(preset)
    game.do("seat.open", name="Ann", faction="Blue")
    game.do("seat.open", name="Bob", faction="Red")
    return game


def duel(preset="full-thrust", red=None, **blue):
    """Blue's Lantern against Red's Raider. Keywords change the design of Lantern."""
    game = club(preset)
    game.ship("Lantern", **blue)
    game.ship("Raider", "Red", **(red or {}))
    game.battle("Lantern", "Raider")
    return game


def sortie(preset="full-thrust", **squadron):
    """Blue's Kestrels against Red's Raider. Gives the game and the pilots' ids."""
    game = club(preset)
    pilots = game.squadron("Kestrels", **squadron)
    game.ship("Raider", "Red")
    game.battle("Kestrels", "Raider")
    return game, pilots


def fitted(*more, weapons=None, thrust=6):
    """Weapons, a drive and a fire control, numbered in that order, and then the rest."""
    weapons = [beam(3)] if weapons is None else weapons
    return [*weapons, system("drive", thrust), system("fire-control"), *more]


def next_turn(game, **fields):
    return game.do("battle.next-turn", battle="Battle", **fields)


def close(game, holder="Blue", **fields):
    return game.do("battle.close", battle="Battle", holder=holder, **fields)


def adjust(game, ship, **marks):
    return game.do("ft.adjust", ship=ship, marks=marks, reason="From the paper sheet")


def faces(entry):
    rolls = [event for event in entry.play.events if isinstance(event, Rolled)]
    return [face for roll in rolls for face in roll.faces]


@contextmanager
def against(rule):
    with pytest.raises(Illegal) as refused:
        yield
    assert refused.value.rule == rule


def fleets(preset="full-thrust", **blue):
    """Lantern and Raider, not yet in a battle. Each has 12 hull boxes and 40 crew."""
    game = club(preset)
    game.ship("Lantern", **blue)
    game.ship("Raider", "Red")
    return game


def charted(preset="full-thrust", **blue):
    """Home, Gap and Reach in a line, 3 days and 2 fuel apart. Lantern is Home, as force Van."""
    game = fleets(preset, **{"systems": fitted(system("ftl")), "tank": 10} | blue)
    game.do("place.add", name="Home", holder="Blue")
    game.do("place.add", name="Gap", joins=["Home"], days=3, fuel=2)
    game.do("place.add", name="Reach", joins=["Gap"], days=3, fuel=2)
    muster(game, "Lantern")
    return game


def muster(game, *ships, name="Van", place="Home"):
    game.do("unit.deploy", place=place, units=list(ships))
    game.do("force.form", faction=game[ships[0]].faction, name=name, units=list(ships))


def port(game, tank=50, **facilities):
    """Blue's station Haven, at Home."""
    game.ship("Haven", station=True, tank=tank)
    game.do("unit.deploy", place="Home", units=["Haven"])
    game.do("station.equip", station="Haven", **facilities)


def officer(game, name="Okoro", unit="Lantern"):
    game.do("person.enlist", faction=game[unit].faction, name=name, post="captain", unit=unit)


def row(unit, marks=None, **fields):
    """A line of a battle report."""
    return {"unit": unit, "marks": marks and {"type": "ft.marks/1", **marks}, **fields}


def report(game, *rows, name="Battle", **fields):
    return game.do("battle.report", name=name, units=list(rows), **fields)


def advance(game, days=7, **fields):
    return game.do("calendar.advance", days=days, **fields)


def amend(game, unit, **fields):
    return game.do("unit.adjust", unit=unit, reason="Club rule", **fields)


def books(game, faction="Blue"):
    return game.state.books[game[faction].id]


def funds(game, faction="Blue"):
    return books(game, faction).balances.get(game["Credits"].id, 0)

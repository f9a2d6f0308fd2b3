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

"""How a family of battle rules plugs in, besides its own `Blueprint`, `Sheet` and commands."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.core.questions import Die
from engine.core.rules import Rule
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.units import Marks, Unit

Purse = Callable[[int, int], int]
"""Takes how many things are wanted and the price of one, and says how many it paid for."""


@dataclass(frozen=True)
class Family:
    id: str
    title: str
    end_turn: Callable[[Table, Battle], None]
    end_battle: Callable[[Table, Battle], None]
    """Settles whatever is still owed before the aftermath."""
    copy_marks: Callable[[Table, Rule, Unit, Marks], None]
    wreck: Callable[[Table, Rule, Unit], None]
    """Crosses off whatever is left of a unit that is reported destroyed."""
    set_crew_factors: Callable[[Table, Rule, Id, int], None]
    repair_dice: Callable[[State, Unit], list[Die]]
    """What a week in the yard has to roll."""
    repair: Callable[[Table, Unit, list[int], Purse], None]
    rearm: Callable[[Table, Unit, int], None]
    """Reloads that many shots."""


FAMILIES: dict[str, Family] = {}


def register(family: Family) -> None:
    FAMILIES[family.id] = family


def family_of(unit: Unit) -> Family:
    assert unit.sheet
    return FAMILIES[unit.sheet.family]

"""Full Thrust, as played with the Fleet Books."""

from engine.campaign.families import Family, register
from engine.core.table import Table
from engine.full_thrust import (
    armour,
    beams,
    damage,
    damage_control,
    designs,
    markup,
    orders,
    other_weapons,
    thresholds,
)
from engine.full_thrust.sheets import FAMILY
from engine.model.battles import Battle

__all__ = ["beams", "damage", "damage_control", "designs", "markup", "other_weapons"]


def _end_turn(table: Table, battle: Battle) -> None:
    orders.hold_course(table, battle)
    armour.regenerate(table, battle)


def _end_battle(table: Table, battle: Battle) -> None:
    thresholds.settle_all(table, battle)
    armour.regenerate(table, battle)


register(Family(FAMILY, "Full Thrust", _end_turn, _end_battle))

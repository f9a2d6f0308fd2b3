"""Damage to the hull, and the crew that is lost with it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, NamedTuple

from msgspec import Meta

from engine.campaign.combat.battles import fighting
from engine.campaign.combat.wrecks import destroy
from engine.campaign.pickers import open_battles
from engine.core.commands import Command
from engine.core.events import UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.hooks import Hook
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.hull.armour import absorb
from engine.full_thrust.hull.thresholds import call_for_check
from engine.full_thrust.pickers import ships_fighting
from engine.full_thrust.ruler import hulks
from engine.full_thrust.ships.sheets import (
    FAMILY,
    SheetEvent,
    ShipSheet,
    sheet_at,
    sheet_of,
)
from engine.full_thrust.turn.logbooks import battle_of
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit, UnitStatus

HULL = rule(
    "ft.hull",
    "The hull",
    """Hull boxes are laid out in four rows, with any spare ones in the upper rows: 15 boxes make
    4, 4, 4 and 3. A design may have more or fewer rows, or give its own. A row with no boxes does
    not exist. Damage crosses boxes off from the top left, and the last one takes the ship with it.
    """,
)
CREW = rule(
    "ft.crew",
    "Crew factors",
    """A warship has one crew factor for every 20 mass or part of it, and a civilian ship one for
    every 50. They are spread evenly along the hull, as stars, with the last in the final box. A
    factor is lost with its box. Each one left is a damage control party.""",
    house="""A star that would fall past the end of the hull sits in the last box. A star that is
    already crossed out costs nothing if its box is repaired and lost again.""",
)

Points = Annotated[int, Meta(ge=0, le=9999)]


class Piercing(StrEnum):
    ORDINARY = "ordinary"
    SEMI_PIERCING = "semi-piercing"
    KINETIC = "kinetic"
    HULL_ONLY = "hull-only"


class DamageTaken(UnitEvent, tag="ft.damage-taken/1"):
    points: int
    piercing: Piercing = Piercing.ORDINARY
    penetrating: int = 0

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        kind = "" if self.piercing is Piercing.ORDINARY else f" {self.piercing}"
        more = f" and {self.penetrating} penetrating" if self.penetrating else ""
        return f"{link(self.unit)} takes {self.points}{kind} damage{more}."


class HullLost(SheetEvent, tag="ft.hull-lost/1"):
    boxes: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(hull_lost=min(sheet.hull_lost + self.boxes, sheet.plan.hull))

    def says(self) -> str:
        return f"{link(self.unit)} loses {count(self.boxes, 'hull box', 'hull boxes')}."


class CrewFactorsLost(SheetEvent, tag="ft.crew-lost/1"):
    factors: int

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(crew_lost=sheet.crew_lost + min(self.factors, sheet.crew_factors))

    def says(self) -> str:
        return f"{link(self.unit)} loses {count(self.factors, 'crew factor')}."


class Hit(NamedTuple):
    points: int
    piercing: Piercing = Piercing.ORDINARY
    penetrating: int = 0


WRECKED: Hook[[Table, Unit, int, bool], bool] = Hook()
"""Given the excess damage and whether it was a collision, says if it has dealt with a wreck."""
HULK_HIT: Hook[[Table, Unit, int], None] = Hook()
ROWS_LOST: Hook[[Table, Id, int], None] = Hook()
SHAKEN: Hook[[Table, Battle], None] = Hook()
"""Something has happened that the other sides might notice."""


def strike(table: Table, id: Id, hits: Iterable[Hit], *, collision: bool = False) -> None:
    """One attack's damage: armour, then hull, crew, and a threshold check or the ship itself."""
    ship, landed = table.state.unit(id), [hit for hit in hits if hit.points + hit.penetrating]
    if not landed or not (ship.in_service or ship.status is UnitStatus.HULK):
        return
    before = sheet_of(ship)
    reaches_hull = sum(_pierce(table, id, hit) for hit in landed)
    if boxes := min(reaches_hull, before.hull_left):
        lose_hull(table, id, boxes)
    rows_before, rows = (before.plan.rows_gone(before.hull_lost + more) for more in (0, boxes))
    if not ship.in_service:
        HULK_HIT.run(table, ship, reaches_hull - boxes)
    elif boxes == before.hull_left:
        lose_ship(table, HULL, id, reaches_hull - boxes, collision=collision)
    elif rows > rows_before:
        call_for_check(table, id, rows_before, rows)
        ROWS_LOST.run(table, id, rows - rows_before)
    SHAKEN.run(table, battle_of(table.state, id))


def lose_ship(
    table: Table, rule: Rule, id: Id, excess: int = 0, *, collision: bool = False
) -> None:
    if left := sheet_at(table.state, id).hull_left:
        lose_hull(table, id, left)
    if not any(WRECKED.ask(table, table.state.units[id], excess, collision)):
        destroy(table, rule, table.state.units[id])
    SHAKEN.run(table, battle_of(table.state, id))


def _pierce(table: Table, ship: Id, hit: Hit) -> int:
    """Marks off armour, and says how much gets through."""
    table.emit(HULL, DamageTaken(ship, *hit))
    past_armour = {
        Piercing.SEMI_PIERCING: hit.points // 2,
        Piercing.KINETIC: max(hit.points - 1, 0),
        Piercing.HULL_ONLY: hit.points,
    }.get(hit.piercing, 0)
    return past_armour + absorb(table, ship, hit.points - past_armour, hit.penetrating)


def lose_hull(table: Table, ship: Id, boxes: int) -> None:
    table.emit(HULL, HullLost(ship, boxes))
    sheet = sheet_at(table.state, ship)
    stars_left = sheet.plan.crew_marks[sheet.crew_lost :]
    if factors := sum(sheet.hull_lost - boxes < box <= sheet.hull_lost for box in stars_left):
        table.emit(CREW, CrewFactorsLost(ship, factors))


def ships_and_hulks(state: State, given: Given) -> list[Unit]:
    drifting = (
        hulk
        for battle in open_battles(state, given)
        if battle.family == FAMILY
        for hulk in hulks(state, battle.id)
    )
    return [*ships_fighting(state, given), *drifting]


class TakeDamage(Command, tag="ft.damage/1"):
    """Enter one attack's damage as a total, after screens. Armour is taken off for you."""

    title = "Damage"
    at_table = True
    rolls = True
    role = Role.PLAYER

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_and_hulks)]
    points: Annotated[Points, Meta(title="Damage")]
    piercing: Annotated[Piercing, Meta(title="Kind")] = Piercing.ORDINARY
    penetrating: Annotated[
        Points, Meta(title="Plus penetrating", description="From re-rolls, which skip armour.")
    ] = 0

    def decide(self, table: Table) -> None:
        ship = table.state.unit(self.ship)
        if not (ship.battle and ship in hulks(table.state, ship.battle)):
            fighting(table.state, ship.id)
        sheet_of(ship)
        strike(table, ship.id, [Hit(self.points, self.piercing, self.penetrating)])

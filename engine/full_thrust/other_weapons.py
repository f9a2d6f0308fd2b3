"""Weapons that are rolled at the table, and entered as a result."""

from typing import Annotated

from msgspec import Meta

from engine.core.commands import Command
from engine.core.fields import pick
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.table import Table
from engine.full_thrust import arcs
from engine.full_thrust.damage import Piercing, Points, inflict
from engine.full_thrust.pickers import TargetId, ships_where, systems_from
from engine.full_thrust.sheets import BEAM, ShipSheet, System, sheet_at, sheet_of
from engine.full_thrust.thresholds import ShotsSpent
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit

OTHER_SYSTEM = rule(
    "ft.other-system",
    "Other systems",
    """A system that Decklog has no rule for is a named box on the sheet. It takes threshold checks
    and is repaired like any other. If it is a weapon, roll it at the table and enter the damage it
    did. It fires once a turn, takes a fire control, and uses up a shot if it has only so many.""",
)


def other_weapons(sheet: ShipSheet) -> list[System]:
    return [system for system in sheet.working() if system.weapon and system.kind != BEAM]


class FireOther(Command, tag="ft.fire-other/1"):
    """Enter the result of a weapon that you rolled yourself, such as a torpedo or a salvo."""

    title = "Fire another weapon"
    role = Role.PLAYER

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_where(other_weapons))]
    weapon: Annotated[int, pick("Weapon", None, systems_from(other_weapons))]
    target: TargetId
    points: Annotated[Points, Meta(title="Damage", description="0 for a miss.")]
    piercing: Annotated[Piercing, Meta(title="Kind")] = Piercing.ORDINARY

    def decide(self, table: Table) -> None:
        ship, target = arcs.opponents(table.state, self.ship, self.target)
        weapon = sheet_of(ship).system(self.weapon, "weapon")
        if not weapon.weapon:
            raise Invalid(f"{weapon.title} is not a weapon.", field="weapon")
        if weapon.kind == BEAM:
            raise Invalid(f"{weapon.title} is a beam: fire it as one.", field="weapon")
        arcs.check_ready(table, ship, target, [weapon])
        table.emit(arcs.ARCS, arcs.Engaged(ship.id, target.id))
        table.emit(OTHER_SYSTEM, arcs.Fired(ship.id, target.id, (weapon.number,), (weapon.title,)))
        _spend_shot(table, ship, weapon)
        inflict(table, target.id, self.points, self.piercing)


def _spend_shot(table: Table, ship: Unit, weapon: System) -> None:
    sheet = sheet_at(table.state, ship.id)
    store = sheet.system(weapon.magazine) if weapon.magazine else weapon
    left = sheet.shots_left(store)
    if left == 0 or not sheet.works(store):
        table.forbid(OTHER_SYSTEM, f"{store.title} of {ship.name} is empty.")
    elif left:
        table.emit(OTHER_SYSTEM, ShotsSpent(ship.id, store.number, store.title, 1))

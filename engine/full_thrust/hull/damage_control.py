"""Damage control parties, who mend systems while the battle goes on."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from engine.campaign.combat.battles import fighting
from engine.campaign.plotted.directives import Directive, Part, Verb
from engine.campaign.plotted.readings import Reading
from engine.core.commands import Command
from engine.core.fields import pick
from engine.core.questions import Die
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.house.karma import roll
from engine.full_thrust.pickers import ships_where
from engine.full_thrust.ruler import ships_placed
from engine.full_thrust.ships.sheets import (
    DRIVE,
    FIRE_CONTROL,
    POWER_CORE,
    SheetEvent,
    ShipSheet,
    System,
    sheet_at,
    sheet_of,
)
from engine.full_thrust.turn.logbooks import Logbook
from engine.full_thrust.turn.restraints import Act, check_free
from engine.full_thrust.turn.sequence import Step, during
from engine.full_thrust.turn.verbs import if_possible, is_ship, ordered, word
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit
from engine.model.values import Value

DAMAGE_CONTROL = rule(
    "ft.damage-control",
    "Damage control",
    """Once a turn a ship shares out its parties, one for each crew factor left, among its failed
    systems. Each system then rolls one die, and is mended on 6 with one party, on 5 or more with
    two, and on 4 or more with three. No more than three can work on one system.

    A success mends half a drive, so a dead one takes two. The hull cannot be mended in battle, and
    nor can a system that a needle has hit.""",
    unconfirmed="Nor can armour.",
    house="""In a plotted battle three parties go to each system, in the order that REPAIR lists
    them. After those come core systems, the drive, fire controls and then the rest.""",
)
MENDS_ON = {1: 6, 2: 5, 3: 4}
USUAL_ORDER = (POWER_CORE.kind, DRIVE, FIRE_CONTROL)
REPAIR = Verb(
    "REPAIR",
    "Repair first",
    DAMAGE_CONTROL,
    "REPAIR 4 2",
    Part.NUMBERS,
    numbers="Systems",
    standing=True,
)


class Detail(Value):
    system: int
    parties: Annotated[int, Meta(ge=1, le=max(MENDS_ON))]


class PartiesSent(SheetEvent, tag="ft.parties-sent/1"):
    parties: tuple[int, ...]
    titles: tuple[str, ...]

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.but(turn=sheet.turn.but(repaired=True))

    def says(self) -> str:
        details = zip(self.parties, self.titles, strict=True)
        sent = series(
            f"{count(number, 'party', 'parties')} to {title}" for number, title in details
        )
        return f"{link(self.unit)} sends {sent}."


class SystemMended(SheetEvent, tag="ft.system-mended/1"):
    system: int
    title: str
    half: bool = False

    def marks(self, sheet: ShipSheet) -> ShipSheet:
        return sheet.with_failures(self.system, -1)

    def says(self) -> str:
        return f"{link(self.unit)} has {'half of ' if self.half else ''}{self.title} working again."


def mended(state: State, ship: Id, system: System) -> SystemMended:
    return SystemMended(ship, system.number, system.title, sheet_at(state, ship).failed(system) > 1)


class Severed(Logbook, tag="ft.severed/1"):
    """The systems that are past mending in this battle."""

    systems: tuple[int, ...] = ()


def send_parties(table: Table, ship: Unit, details: Mapping[System, int]) -> None:
    sheet, parties = sheet_of(ship), tuple(details.values())
    check_free(table, ship, Act.REPAIR)
    if sheet.turn.repaired:
        table.forbid(DAMAGE_CONTROL, f"The parties of {ship.name} have worked this turn.")
    if sum(parties) > sheet.crew_factors:
        have = count(sheet.crew_factors, "party", "parties")
        table.forbid(DAMAGE_CONTROL, f"{ship.name} has {have}, not {sum(parties)}.")
    for system in details:
        if system.number in Severed.of(table.state, ship.id).systems:
            table.forbid(DAMAGE_CONTROL, f"A needle hit {system.title}, so it needs a yard.")
    table.emit(DAMAGE_CONTROL, PartiesSent(ship.id, parties, tuple(each.title for each in details)))
    dice = [
        Die(f"mend:{ship.id}:{system.number}", ship.id, system.title, MENDS_ON[number])
        for system, number in details.items()
    ]
    faces = roll(
        table, DAMAGE_CONTROL, "Damage control", ship.id, dice, prompt="Roll for each system."
    )
    for (system, number), face in zip(details.items(), faces, strict=True):
        if face >= MENDS_ON[number]:
            table.emit(DAMAGE_CONTROL, mended(table.state, ship.id, system))


@word(REPAIR, is_ship)
def _priorities(state: State, ship: Unit, order: Directive, reading: Reading) -> str:
    return f"Mend {series(sheet_of(ship).system(number).title for number in order.numbers)} first."


@during(Step.DAMAGE_CONTROL)
def _mend_by_priority(table: Table, battle: Battle) -> None:
    for ship in ships_placed(table.state, battle.id):
        left, details = sheet_of(ship).crew_factors, {}
        for system in _by_priority(table.state, ship):
            if parties := min(left, max(MENDS_ON)):
                details[system], left = parties, left - parties
        if details:
            with if_possible():
                send_parties(table, ship, details)


def _by_priority(state: State, ship: Unit) -> list[System]:
    first = [number for order in ordered(state, ship.id, REPAIR) for number in order.numbers]

    def rank(system: System) -> tuple[int, int]:
        return [*first, system.number].index(system.number), [*USUAL_ORDER, system.kind].index(
            system.kind
        )

    severed = Severed.of(state, ship.id).systems
    return sorted((each for each in sheet_of(ship).damaged if each.number not in severed), key=rank)


class DamageControl(Command, tag="ft.damage-control/1"):
    """Send parties to failed systems, and roll one die for each system."""

    title = "Damage control"
    at_table = True
    role = Role.PLAYER
    rolls = True

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_where(lambda sheet: sheet.damaged))]
    details: Annotated[tuple[Detail, ...], Meta(min_length=1)]

    def decide(self, table: Table) -> None:
        ship, _ = fighting(table.state, self.ship)
        parties = (detail.parties for detail in self.details)
        send_parties(table, ship, dict(zip(self._systems(ship), parties, strict=True)))

    def _systems(self, ship: Unit) -> list[System]:
        sheet = sheet_of(ship)
        systems = [sheet.system(detail.system, "details") for detail in self.details]
        for system in systems:
            if not sheet.failed(system):
                raise Invalid(f"{system.title} is not damaged.", field="details")
            if systems.count(system) > 1:
                raise Invalid(f"{system.title} is listed twice.", field="details")
        return systems

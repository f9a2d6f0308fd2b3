"""Damage control parties, who mend systems while the battle goes on."""

from typing import Annotated

from msgspec import Meta

from engine.campaign.battles import fighting
from engine.core.commands import Command
from engine.core.events import UnitEvent
from engine.core.fields import pick
from engine.core.questions import Die
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.pickers import ships_where
from engine.full_thrust.sheets import System, mark, sheet_at, sheet_of
from engine.full_thrust.thresholds import change_failures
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

    A success mends half a drive, so a dead one takes two. The hull cannot be mended in battle.""",
    unconfirmed="Nor can armour.",
)
MENDS_ON = {1: 6, 2: 5, 3: 4}


class Detail(Value):
    system: int
    parties: Annotated[int, Meta(ge=1, le=max(MENDS_ON))]


class PartiesSent(UnitEvent, tag="ft.parties-sent/1"):
    parties: tuple[int, ...]
    titles: tuple[str, ...]

    def evolve(self, state: State) -> None:
        mark(state, self.unit, turn=sheet_at(state, self.unit).turn.but(repaired=True))

    def says(self) -> str:
        details = zip(self.parties, self.titles, strict=True)
        sent = series(
            f"{count(number, 'party', 'parties')} to {title}" for number, title in details
        )
        return f"{link(self.unit)} sends {sent}."


class SystemMended(UnitEvent, tag="ft.system-mended/1"):
    system: int
    title: str
    half: bool = False

    def evolve(self, state: State) -> None:
        change_failures(state, self.unit, self.system, -1)

    def says(self) -> str:
        return f"{link(self.unit)} has {'half of ' if self.half else ''}{self.title} working again."


def mended(state: State, ship: Id, system: System) -> SystemMended:
    return SystemMended(ship, system.number, system.title, sheet_at(state, ship).failed(system) > 1)


class DamageControl(Command, tag="ft.damage-control/1"):
    """Send parties to failed systems, and roll one die for each system."""

    title = "Damage control"
    role = Role.PLAYER
    rolls = True

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_where(lambda sheet: sheet.damaged))]
    details: Annotated[tuple[Detail, ...], Meta(min_length=1)]

    def decide(self, table: Table) -> None:
        ship, _ = fighting(table.state, self.ship)
        systems = self._systems(ship)
        sheet, parties = sheet_of(ship), tuple(detail.parties for detail in self.details)
        if sheet.turn.repaired:
            table.forbid(DAMAGE_CONTROL, f"The parties of {ship.name} have worked this turn.")
        if sum(parties) > sheet.crew_factors:
            have = count(sheet.crew_factors, "party", "parties")
            table.forbid(DAMAGE_CONTROL, f"{ship.name} has {have}, not {sum(parties)}.")
        titles = tuple(system.title for system in systems)
        table.emit(DAMAGE_CONTROL, PartiesSent(ship.id, parties, titles))
        dice = [
            Die(f"mend:{system.number}", ship.id, system.title, MENDS_ON[number])
            for system, number in zip(systems, parties, strict=True)
        ]
        faces = table.roll(DAMAGE_CONTROL, "Damage control", dice, prompt="Roll for each system.")
        for system, number, face in zip(systems, parties, faces, strict=True):
            if face >= MENDS_ON[number]:
                table.emit(DAMAGE_CONTROL, mended(table.state, ship.id, system))

    def _systems(self, ship: Unit) -> list[System]:
        sheet = sheet_of(ship)
        systems = [sheet.system(detail.system, "details") for detail in self.details]
        for system in systems:
            if not sheet.failed(system):
                raise Invalid(f"{system.title} is not damaged.", field="details")
            if systems.count(system) > 1:
                raise Invalid(f"{system.title} is listed twice.", field="details")
        return systems

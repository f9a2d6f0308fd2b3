"""Gamma ray impulse projectors: one shot each, until the chamber is replaced."""

from typing import Annotated

from engine.campaign.map.whereabouts import in_one_place
from engine.campaign.pickers import units_in_service
from engine.campaign.units import check_not_fighting, in_hand, in_service, units_at_home
from engine.core.commands import Command, Prominence
from engine.core.events import UnitEvent
from engine.core.fields import Given, pick
from engine.core.questions import Modifier, Option
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit
from engine.starbane.bridges import phase_of
from engine.starbane.design.equipment import Arm, Model, WeaponType
from engine.starbane.design.plans import Duty, Plan
from engine.starbane.hull.power import carry_over
from engine.starbane.hull.sheets import ControlSheet, sheet_of
from engine.starbane.ships import Ship

GRIP = rule(
    "starbane.grip",
    "Gamma ray impulse projectors",
    """A projector points dead ahead or dead astern, and fires only straight down that row of hexes.
    Classes I to III mount two at most, and larger ships four. It is declared and damaged as a beam
    weapon, and a ship fires one in a phase at most.

    It gets +1 to hit if the ship used fewer movement points than it had in that phase, and +1 if
    the ship has the advantage over its target.

    Firing ruins its chamber. A ship of class VI or larger replaces its own when the battle is over.
    Any other needs a tender or a station. An attack craft can have another type of projector
    mounted, up to the power allocation of the turn in which it launches.""",
    house="A carrier is no tender. A new type of projector does not come with new chambers.",
)
SELF_REFITTING_CLASS = 6


class ChamberSet(UnitEvent, tag="starbane.chamber-set/1"):
    weapon: int
    spent: bool

    def evolve(self, state: State) -> None:
        spent = set(sheet_of(state.units[self.unit]).spent) - {self.weapon}
        state.mark(self.unit, spent=tuple(sorted([*spent, *[self.weapon] * self.spent])))

    def says(self) -> str:
        what = "is spent" if self.spent else "has a new chamber"
        return f"Projector #{self.weapon} of {link(self.unit)} {what}."


class ProjectorMounted(UnitEvent, tag="starbane.projector-mounted/1"):
    projector: WeaponType

    def evolve(self, state: State) -> None:
        state.mark(self.unit, projector=self.projector)

    def says(self) -> str:
        return f"{link(self.unit)} mounts the {self.projector.model} projector."


def bonuses(table: Table, ship: Ship, target: Ship) -> list[Modifier]:
    if (moved := ship.bridge.phase.moved) is not None or ship.battle.plotted or not ship.points:
        held_back = (moved or 0) < ship.points
    else:
        prompt = f"Did {ship.name} use fewer than its {ship.points} movement points in this phase?"
        options = [Option("no", "No"), Option("yes", "Yes")]
        held_back = table.choose(GRIP, "held-back", ship.bridge.id, prompt, options) == "yes"
    own, its = ship.bridge.rank, target.bridge.rank
    has_advantage = bool(own) and (own < its or not its)
    return [Modifier("a steady run", 1)] * held_back + [Modifier("advantage", 1)] * has_advantage


def rearm(table: Table, unit: Unit, shots: int) -> None:
    for weapon in sheet_of(unit).spent[:shots]:
        table.emit(GRIP, ChamberSet(unit.id, weapon, spent=False))


def refit_the_large(table: Table, battle: Battle) -> None:
    for unit in map(table.state.unit, battle.units):
        if unit.in_service and (sheet := sheet_of(unit)).plan.size >= SELF_REFITTING_CLASS:
            rearm(table, unit, len(sheet.spent))


def _is_tender(unit: Unit) -> bool:
    duty = unit.sheet.plan.duty if isinstance(unit.sheet, ControlSheet) else None
    return unit.in_service and bool(duty and (duty is Duty.TENDER or duty.is_station))


def _with_spent_chambers(state: State, given: Given) -> list[Unit]:
    at_home = units_at_home(state, given)
    return [unit for unit in at_home if isinstance(unit.sheet, ControlSheet) and unit.sheet.spent]


class ReplaceChambers(Command, tag="starbane.chambers/1"):
    """Have a tender or a station in the same place replace the spent projector chambers."""

    title = "Replace chambers"
    role = Role.PLAYER

    unit: Annotated[Id, pick("Ship", Kind.UNIT, _with_spent_chambers)]

    def decide(self, table: Table) -> None:
        state = table.state
        check_not_fighting(unit := in_hand(state, self.unit))
        if not (spent := sheet_of(unit).spent):
            raise Invalid(f"{unit.name} has no spent projector.")
        friends = (each for each in units_at_home(state, {}) if each.faction == unit.faction)
        helped = any(_is_tender(each) and in_one_place(state, unit, each) for each in friends)
        if not helped and sheet_of(unit).plan.size < SELF_REFITTING_CLASS:
            table.forbid(GRIP, f"{unit.name} needs a friendly tender or station in the same place.")
        rearm(table, unit, len(spent))


def projector_choices(plan: Plan) -> list[WeaponType]:
    usual = [mount.weapon for mount in plan.mounts if mount.weapon.kind is Arm.PROJECTOR]
    return list(dict.fromkeys([*usual, *plan.spare_projectors])) if usual else []


def _with_a_choice(state: State, given: Given) -> list[Unit]:
    return [
        unit
        for unit in units_in_service(state, given)
        if isinstance(unit.sheet, ControlSheet) and unit.sheet.plan.spare_projectors
    ]


def _its_projectors(state: State, given: Given) -> list[Option]:
    unit = state.units.get(given.get("unit", ""))
    known = (
        projector_choices(unit.sheet.plan) if unit and isinstance(unit.sheet, ControlSheet) else []
    )
    return [
        Option(each.model, f"{each.model}: chart {each.chart}, {each.summary}") for each in known
    ]


class MountProjector(Command, tag="starbane.mount/1"):
    """Choose the type of projector that an attack craft carries when it next launches."""

    title = "Choose projectors"
    prominence = Prominence.RARE
    role = Role.PLAYER

    unit: Annotated[Id, pick("Craft", Kind.UNIT, _with_a_choice)]
    model: Annotated[Model, pick("Projector", None, _its_projectors)]

    def decide(self, table: Table) -> None:
        craft = Ship(in_service(table.state, self.unit).id, table.state)
        choices = {each.model: each for each in projector_choices(craft.plan)}
        if self.model not in choices or not craft.plan.is_craft:
            raise Invalid(
                f"{craft.name} has no {self.model} to mount.", field="model", rule=GRIP.id
            )
        if craft.unit.battle and not craft.bridge.berth:
            table.forbid(GRIP, f"{craft.name} has launched, and keeps the projectors that it has.")
        elif craft.unit.battle and phase_of(craft.battle):
            table.forbid(GRIP, "Projectors are chosen while power is being allocated.")
        table.emit(GRIP, ProjectorMounted(craft.id, choices[self.model]))
        if craft.unit.battle:
            carry_over(table, craft, is_new=False)

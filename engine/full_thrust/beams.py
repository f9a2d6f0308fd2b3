"""Beam batteries, and the screens that blunt them."""

from collections.abc import Sequence
from typing import Annotated

from engine.campaign.fuel import EMPTY, EMPTY_STOPS_BEAMS, is_dry
from engine.core.commands import Command, Prominence
from engine.core.events import UnitEvent, Weight
from engine.core.fields import pick
from engine.core.questions import Die
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.table import Table, in_mu
from engine.full_thrust import arcs
from engine.full_thrust.damage import inflict
from engine.full_thrust.pickers import TargetId, ships_where, systems_from
from engine.full_thrust.sheets import BEAM, SCREEN, Arc, ShipSheet, System, sheet_of
from engine.model.ids import Id, Kind
from engine.model.seats import Role
from engine.model.units import Unit

BEAMS = rule(
    "ft.beam",
    "Beam batteries",
    """A battery rolls as many dice as its class out to 12 MU, and one fewer for each further 12. A
    range exactly on the edge of a band counts as the nearer band. A 4 or a 5 does one point of
    damage, and a 6 does two.

    Every 6 also earns another die, which may earn more in turn. These re-rolls ignore screens, and
    their damage penetrates armour.""",
    house="A chain of re-rolls stops after 20.",
)
REROLLS = BEAMS.switch("rerolls", True, "A beam's sixes are re-rolled")
SCREENS = rule(
    "ft.screens",
    "Screens",
    """Each working generator gives a level of screens, up to two. At level 1 a beam's 4 does
    nothing. At level 2 its 6 does only one point as well, but is still re-rolled.""",
)

BAND = 12_000
MOST_REROLLS = 20
MOST_SCREENS = 2
DAMAGE_BY_SCREEN = {0: {4: 1, 5: 1, 6: 2}, 1: {5: 1, 6: 2}, 2: {5: 1, 6: 1}}


class Screened(UnitEvent, tag="ft.screened/1"):
    level: int
    stopped: int

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"The level {self.level} screens of {link(self.unit)} stop {self.stopped} damage."


class BeamsMissed(UnitEvent, tag="ft.beams-missed/1"):
    """It is about the target, since a miss can give away its screens."""

    by: Id

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        return f"The beams of {link(self.by)} do {link(self.unit)} no harm."


def dice_at(beam: System, distance: int) -> int:
    """
    >>> [dice_at(System(1, "beam", "Beam 3", 3), mu * 1000) for mu in (0, 12, 13, 36, 37)]
    [3, 3, 2, 1, 0]
    """
    return max(beam.rating - max(distance - 1, 0) // BAND, 0)


def screen_level(sheet: ShipSheet) -> int:
    return min(sum(screen.rating or 1 for screen in sheet.working(SCREEN)), MOST_SCREENS)


def score(faces: Sequence[int], screens: int) -> int:
    return sum(DAMAGE_BY_SCREEN[screens].get(face, 0) for face in faces)


def unfired_beams(sheet: ShipSheet) -> list[System]:
    return [beam for beam in sheet.working(BEAM) if beam.number not in sheet.turn.fired]


def all_beams(sheet: ShipSheet) -> list[System]:
    return sheet.working(BEAM)


class FireBeams(Command, tag="ft.fire/1"):
    """Fire beams at one target. It takes the range and the arc from the table, then the dice."""

    title = "Fire beams"
    prominence = Prominence.FIRST
    role = Role.PLAYER
    rolls = True

    ship: Annotated[Id, pick("Ship", Kind.UNIT, ships_where(all_beams))]
    target: TargetId
    batteries: Annotated[
        tuple[int, ...],
        pick("Batteries", None, systems_from(all_beams), "Pick none to fire all that can."),
    ] = ()

    def decide(self, table: Table) -> None:
        ship, target = arcs.opponents(table.state, self.ship, self.target)
        named = self._named(ship)
        arcs.check_ready(table, ship, target, named)
        if EMPTY_STOPS_BEAMS.of(table.state) and is_dry(table.state, ship):
            table.forbid(EMPTY, f"{ship.name} is out of fuel, and cannot fire its beams.")
        prompt = f"How far is it from {ship.name} to {target.name}, in MU?"
        distance = table.measure(BEAMS, "range", ship.id, prompt)
        arc = arcs.settle_arc(table, ship, arcs.ask_bearing(table, ship, target))
        beams = named or _all_that_can(ship, arc, distance)
        arcs.check_bears(table, ship, arc, beams)
        for beam in beams:
            if not dice_at(beam, distance):
                table.forbid(BEAMS, f"{beam.title} reaches only {beam.rating * BAND // 1000} MU.")

        table.emit(arcs.ARCS, arcs.Engaged(ship.id, target.id, arc))
        numbers, titles = zip(*((beam.number, beam.title) for beam in beams), strict=True)
        table.emit(BEAMS, arcs.Fired(ship.id, target.id, numbers, titles, in_mu(distance)))
        _resolve(table, ship, target, *_roll(table, ship, beams, distance))

    def _named(self, ship: Unit) -> list[System]:
        sheet = sheet_of(ship)
        named = [sheet.system(number, "batteries") for number in sorted(set(self.batteries))]
        for system in named:
            if system.kind != BEAM:
                raise Invalid(f"{system.title} is not a beam battery.", field="batteries")
        if not named and not unfired_beams(sheet):
            raise Invalid(f"{ship.name} has no beam left to fire this turn.", field="batteries")
        return named


def _all_that_can(ship: Unit, arc: Arc, distance: int) -> list[System]:
    beams = unfired_beams(sheet_of(ship))
    if able := [beam for beam in beams if arc in beam.arcs and dice_at(beam, distance)]:
        return able
    where = f"that far in its {arcs.ARC_NAMES[arc]} arc"
    bears = any(arc in beam.arcs for beam in beams)
    objection = f"{ship.name} has no unfired beam that reaches {where}."
    raise Invalid(objection, field="range", rule=(BEAMS if bears else arcs.ARCS).id)


def _roll(
    table: Table, ship: Unit, beams: Sequence[System], distance: int
) -> tuple[list[int], list[int]]:
    """The faces of the first wave, and of all its re-rolls."""
    dice = [
        Die(f"beam:{beam.number}:{number}", ship.id, beam.title)
        for beam in beams
        for number in range(1, max(dice_at(beam, distance), 1) + 1)
    ]
    first = faces = table.roll(BEAMS, "Beam dice", dice, prompt=f"Roll the beams of {ship.name}.")
    rerolled: list[int] = []
    for _ in range(MOST_REROLLS if REROLLS.of(table.state) else 0):
        sixes = (die for die, face in zip(dice, faces, strict=True) if face == 6)
        if not (dice := [die.but(key=f"{die.key}+") for die in sixes]):
            break
        faces = table.roll(BEAMS, "Re-rolls", dice, prompt="Roll again for each 6.")
        rerolled += faces
    return first, rerolled


def _resolve(table: Table, ship: Unit, target: Unit, first: list[int], rerolled: list[int]) -> None:
    screens = screen_level(sheet_of(target))
    ordinary, penetrating = score(first, screens), score(rerolled, 0)
    if stopped := score(first, 0) - ordinary:
        table.emit(SCREENS, Screened(target.id, screens, stopped))
    if not ordinary + penetrating:
        table.emit(BEAMS, BeamsMissed(target.id, ship.id))
    inflict(table, target.id, ordinary, penetrating=penetrating)

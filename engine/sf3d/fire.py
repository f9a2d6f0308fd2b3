"""Firing: the number to hit, and the pods that may take a hit meant for their boat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Annotated

from msgspec import Meta

from engine.campaign.combat.battles import fighting
from engine.campaign.personnel.pilots import add_kills, flying
from engine.campaign.supply.fuel import EMPTY, is_dry
from engine.core.commands import Command, Prominence
from engine.core.events import Event, SeenEvent, UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.questions import Die, Modifier, Option
from engine.core.refusals import Invalid
from engine.core.rules import Objection, rule
from engine.core.sentences import count, link, series, signed
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.people import Person
from engine.model.seats import Audience, Role, narrowest
from engine.model.units import Unit
from engine.sf3d.boats import GROUP, RIDES_ALONE
from engine.sf3d.damage import DAMAGE, check_durability
from engine.sf3d.decoys import DECOYS, break_cover, clouds, cover, is_cloud
from engine.sf3d.sheets import Gun, Sort, UnitSheet, mark_turn, sheet_of, sort_of
from engine.sf3d.stowage import (
    cargo_of,
    confinement,
    in_the_open,
    is_aboard,
    is_free,
    is_in_pod,
    units_where,
)

FIRE = rule(
    "sf3d.fire",
    "Firing",
    """The number to hit is the weapon's attack less the target's defence. A laser cannot be fired
    on an empty tank, though firing it burns no fuel. A unit's figures are part of its design.""",
    unconfirmed="""Two dice hit if they come to that number or less. The Japanese edition multiplies
    them and the American one adds them; it is not known which the space rules use.""",
    house="""A unit fires one weapon in a turn, in any direction, up to the weapon's range. Every
    three full hexes take 1 off the number. In a plotted battle all fire is simultaneous, and a
    unit with no word on firing shoots at the nearest enemy, unless decoys shield it.""",
)
TWO_DICE = FIRE.choice(
    "dice", "The two dice to hit are", {"multiply": "Multiplied", "add": "Added"}
)
RANGE_STEP = FIRE.figure("range-step", 3, "Hexes of range for each −1, or 0 for none", most=99)
POD_HIT = rule(
    "sf3d.pod.hit",
    "Hits on boats and pods",
    """When a loaded boat is hit, one die says whether its cargo takes the hit instead: on a 1 if it
    has up to three pods, and on 1 or 2 if it has more, or a large suit, or a space unit. A pod adds
    1 to the defence of the unit inside, so 4B becomes 5B. Loose pods are fired on like units.""",
    house="""The pod is picked at random. The same dice to hit are then held against the unit
    inside, and if they are not good enough no harm is done. A space unit has no pod, so no +1.""",
)
POD = Modifier("pod", -1)


class Fired(SeenEvent, tag="sf3d.fired/1"):
    target: Id
    weapon: str
    hexes: int

    def evolve(self, state: State) -> None:
        mark_turn(state, self.unit, fired=True)

    def says(self) -> str:
        range = count(self.hexes, "hex", "hexes")
        return f"{link(self.unit)} fires its {self.weapon} at {link(self.target)}, at {range}."


class NoShot(UnitEvent, tag="sf3d.no-shot/1"):
    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"{link(self.unit)} has no shot at what it was to fire on."


class ShotsSpent(UnitEvent, tag="sf3d.shots-spent/1"):
    number: int
    weapon: str
    shots: int
    """Negative when it is reloaded."""

    def evolve(self, state: State) -> None:
        sheet = sheet_of(state.units[self.unit])
        most = next((gun.shots for number, gun, _ in sheet.guns if number == self.number), 0)
        spent = min(max(sheet.shots_spent.get(self.number, 0) + self.shots, 0), most)
        state.mark(self.unit, shots_spent=sheet.shots_spent | {self.number: spent})

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        verb = "uses" if self.shots > 0 else "takes on"
        return f"{link(self.unit)} {verb} {count(abs(self.shots), 'shot')} for its {self.weapon}."


class Aimed(Event, tag="sf3d.aimed/1"):
    """It shows figures from both sheets, so with closed books it is for the referee."""

    unit: Id
    target: Id
    attack: int
    modifiers: tuple[Modifier, ...]
    rolled: int

    def witnesses(self, state: State) -> Audience:
        return narrowest(state.confidants(self.unit), state.confidants(self.target))

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        shifts = series(f"{signed(each.amount)} {each.reason}" for each in self.modifiers)
        needs = self.attack + sum(each.amount for each in self.modifiers)
        return f"Attack {self.attack} with {shifts} needs {needs} or less, and gets {self.rolled}."


class Resolved(SeenEvent, tag="sf3d.shot-resolved/1"):
    hit: bool

    def weight(self) -> Weight:
        return Weight.LEAD if self.hit else Weight.PLAIN

    def says(self) -> str:
        return f"The shot {'hits' if self.hit else 'fails to harm'} {link(self.unit)}."


class CargoStruck(SeenEvent, tag="sf3d.cargo-struck/1"):
    cargo: Id

    def says(self) -> str:
        return f"The shot at {link(self.unit)} strikes {link(self.cargo)} instead."


@dataclass(frozen=True)
class Shot:
    unit: Unit
    pilot: Person | None
    weapon: int
    target: Id
    hexes: int
    in_cloud: bool

    @property
    def gun(self) -> Gun:
        return sheet_of(self.unit).gun(self.weapon)


def modifiers(
    state: State, target: Unit, hexes: int, decoys: tuple[Modifier, ...]
) -> tuple[Modifier, ...]:
    step = RANGE_STEP.of(state)
    far = (Modifier("range", -(hexes // step)),) if step and hexes >= step else ()
    defence = Modifier("defence", -sheet_of(target).plan.defence)
    return (defence, *(POD,) * is_in_pod(state, target), *far, *decoys)


def number_to_hit(gun: Gun, shifts: tuple[Modifier, ...]) -> int:
    return gun.attack + sum(each.amount for each in shifts)


def chances_in_36(state: State, needs: int) -> int:
    return sum(_total(state, faces) <= needs for faces in product(range(1, 7), repeat=2))


def _total(state: State, faces: tuple[int, ...]) -> int:
    return prod(faces) if TWO_DICE.of(state) == "multiply" else sum(faces)


def against_firing(state: State, unit: Unit, number: int) -> Iterator[Objection]:
    sheet = sheet_of(unit)
    gun = sheet.gun(number)
    yield from confinement(state, unit)
    if sheet.turn.stunned:
        yield DAMAGE, f"{unit.name} is stunned, and cannot fire this turn."
    if sheet.turn.fired:
        yield FIRE, f"{unit.name} has already fired in this turn."
    if gun.laser and is_dry(state, unit):
        yield EMPTY, f"With no fuel left, {unit.name} cannot fire its {gun.name}."
    if gun.shots and sheet.shots_spent.get(number, 0) >= gun.shots:
        yield FIRE, f"{unit.name} has no shots left for its {gun.name}."


def check_target(state: State, unit: Unit, target: Unit) -> None:
    if target.battle != unit.battle or target.faction == unit.faction:
        raise Invalid(f"{target.name} is not fighting against {unit.name}.", field="target")
    if is_aboard(state, target):
        raise Invalid(f"{target.name} is aboard a boat. Fire at the boat.", field="target")
    if is_cloud(state, target):
        why = f"{target.name} is a cloud of decoys, which cannot be destroyed."
        raise Invalid(why, field="target", rule=DECOYS.id)


def resolve(table: Table, shot: Shot) -> None:
    """The firer may have been destroyed by now, if all fire is simultaneous."""
    state, unit, target = table.state, shot.unit, table.state.units[shot.target]
    table.emit(FIRE, Fired(unit.id, target.id, shot.gun.name, shot.hexes))
    if shot.gun.shots:
        table.emit(FIRE, ShotsSpent(unit.id, shot.weapon, shot.gun.name, 1))
    if not target.in_service:
        return  # An earlier shot of the same moment has destroyed it.
    dice = [Die(f"hit:{unit.id}:{each}", unit.id) for each in (1, 2)]
    faces = table.roll(FIRE, "To hit", dice, prompt=f"Roll two dice to hit {target.name}.")
    decoys = cover(state, target, in_cloud=shot.in_cloud)

    def hits(whom: Unit) -> bool:
        shifts, rolled = modifiers(state, whom, shot.hexes, decoys), _total(state, tuple(faces))
        cited = DECOYS if decoys else POD_HIT if POD in shifts else FIRE
        table.emit(cited, Aimed(unit.id, whom.id, shot.gun.attack, shifts, rolled))
        return rolled <= number_to_hit(shot.gun, shifts)

    if (hit := hits(target)) and (cargo := _cargo_in_the_way(table, target)):
        table.emit(POD_HIT, CargoStruck(target.id, cargo.id))
        target, hit = cargo, hits(cargo)
    table.emit(FIRE, Resolved(target.id, hit))
    for victim in check_durability(table, target) if hit else ():
        if sort_of(victim) is not Sort.DECOY_POD:
            pilot = shot.pilot and state.people[shot.pilot.id]
            add_kills(table, unit, pilot, victim.id, 1)


def _cargo_in_the_way(table: Table, boat: Unit) -> Unit | None:
    if not (cargo := cargo_of(table.state, boat)):
        return None
    bulky = len(cargo) > GROUP or sort_of(cargo[0]) in RIDES_ALONE
    key = table.fresh_key(f"cargo:{boat.id}")
    prompt = f"The cargo of {boat.name} takes the hit on {'1 or 2' if bulky else 'a 1'}."
    if table.roll(POD_HIT, "Boat or cargo", [Die(key, boat.id)], prompt=prompt)[0] > 1 + bulky:
        return None
    if len(cargo) == 1:
        return cargo[0]
    pods = ", ".join(f"{number} {unit.name}" for number, unit in enumerate(cargo, 1))
    prompt = f"Which pod? {pods}.{' Roll again if it is higher.' * (len(cargo) < 6)}"
    die = Die(f"{key}:pod", boat.id)
    return cargo[table.roll(POD_HIT, "Which pod", [die], prompt=prompt, sides=len(cargo))[0] - 1]


def declare(
    table: Table, unit: Unit, number: int, target: Unit, hexes: int, *, in_cloud: bool
) -> Shot:
    break_cover(table, unit)
    pilot = next(iter(flying(table.state, unit)), None)
    return Shot(unit, pilot, number, target.id, hexes, in_cloud)


def its_targets(state: State, given: Given) -> list[Unit]:
    unit = state.units.get(given.get("unit", ""))
    if not unit or not unit.battle:
        return []
    others = in_the_open(state, state.battles[unit.battle])
    return [each for each in others if each.faction != unit.faction and not is_cloud(state, each)]


def its_weapons(state: State, given: Given) -> list[Option]:
    unit = state.units.get(given.get("unit", ""))
    guns = unit.sheet.guns if unit and isinstance(unit.sheet, UnitSheet) else []
    return [
        Option(str(number), f"{gun.name}: attack {gun.attack}, range {gun.range}")
        for number, gun, _ in guns
    ]


def _is_armed(state: State, unit: Unit) -> bool:
    return bool(sheet_of(unit).plan.guns) and is_free(state, unit)


class Fire(Command, tag="sf3d.fire/1"):
    """Fire one weapon. Two dice say whether it hits, and one more what the hit does."""

    title = "Fire"
    prominence = Prominence.FIRST
    at_table = True
    role = Role.PLAYER
    rolls = True

    unit: Annotated[Id, pick("Unit", Kind.UNIT, units_where(_is_armed))]
    target: Annotated[Id, pick("Target", Kind.UNIT, its_targets)]
    hexes: Annotated[int, Meta(title="Range, in hexes", ge=0, le=999)]
    weapon: Annotated[int, pick("Weapon", None, its_weapons)] = 1
    in_cloud: Annotated[bool, Meta(title="The target is in the hex of a decoy cloud")] = False

    def decide(self, table: Table) -> None:
        state = table.state
        (unit, battle), (target, _) = fighting(state, self.unit), fighting(state, self.target)
        gun = sheet_of(unit).gun(self.weapon)
        check_target(state, unit, target)
        if self.in_cloud and not clouds(state, battle):
            raise Invalid("No decoys have been released in this battle.", field="in_cloud")
        table.heed(against_firing(state, unit, self.weapon))
        if self.hexes > gun.range:
            reach = count(gun.range, "hex", "hexes")
            table.forbid(FIRE, f"The {gun.name} of {unit.name} reaches {reach}.")
        resolve(
            table, declare(table, unit, self.weapon, target, self.hexes, in_cloud=self.in_cloud)
        )

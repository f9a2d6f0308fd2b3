"""What a side calls its enemies. In fog it knows them only as contacts.

Any id that goes into an event, a question or a refusal for another side passes through `known_as`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

from engine.core.events import Event
from engine.core.refusals import Invalid
from engine.core.rules import Rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.helm.positions import Helm
from engine.full_thrust.markers import Marker, live
from engine.full_thrust.ships.sheets import ShipSheet
from engine.model.battles import Battle
from engine.model.components import Component
from engine.model.ids import Id
from engine.model.seats import Audience, Sight, sees
from engine.model.units import Unit, UnitStatus


class Contact(Component, tag="ft.contact/1"):
    """What `faction` has sensed of one thing."""

    side: Id
    subject: Id | None = None
    """What it really is. Only a referee sees this."""
    kind: str = ""
    band: int = 0
    """The nearest band that it is in, or 0 if it is in none."""
    position: Helm | None = None
    mass: int | None = None
    rows_gone: int | None = None
    crippled: bool = False
    strength: int | None = None
    fate: str = ""
    """Why it is out of the fight, if it is."""
    identity: str = ""
    sheet: ShipSheet | None = None
    scanned_on: int | None = None

    @property
    def allegiance(self) -> Id:
        return self.side

    def seen_by(self, sight: Sight, state: State) -> Self | None:
        return self.but(subject=None) if sight == self.faction else None

    @property
    def description(self) -> str:
        facts = [self.identity or self.kind or "not yet sensed", self.fate]
        if self.mass is not None:
            facts.append(
                f"mass {self.mass}" if self.rows_gone is not None else f"about {self.mass} mass"
            )
        if self.rows_gone:
            facts.append(f"{count(self.rows_gone, 'row')} gone")
        if self.strength is not None:
            facts.append(count(self.strength, "craft", "craft"))
        facts += ["crippled"] * self.crippled
        return ", ".join(filter(None, facts))


class Deed(Event, tag="ft.deed/1"):
    """One thing does something to another. In fog each side is told apart."""

    actor: Id
    does: str
    target: Id
    side: Id | None = None

    def witnesses(self, state: State) -> Audience:
        return (self.side,) if self.side else None

    def says(self) -> str:
        return f"{link(self.actor)} {self.does} {link(self.target)}."


def contacts_of(state: State, battle: Id, faction: Id) -> list[Contact]:
    return [each for each in state.every(Contact, battle) if each.faction == faction]


def is_veiled(state: State, id: Id) -> bool:
    thing = state.find(id)
    return (
        bool(thing.veil) if isinstance(thing, Unit) else isinstance(thing, Marker) and thing.hidden
    )


def known_as(state: State, faction: Id, id: Id) -> Id:
    """Empty if the faction knows nothing of it."""
    if faction in state.owners(id) or not is_veiled(state, id):
        return id
    found = (each for each in state.every(Contact) if each.subject == id)
    return next((each.id for each in found if each.faction == faction), "")


def name_for(state: State, faction: Id, id: Id) -> str:
    return state.name_of(known_as(state, faction, id)) or "something unseen"


def behind(state: State, id: Id) -> Id:
    """What a contact really is."""
    found = state.components.get(id)
    return (found.subject or id) if isinstance(found, Contact) else id


def announce(table: Table, rule: Rule, actor: Id, does: str, target: Id) -> None:
    state = table.state
    if not (is_veiled(state, actor) or is_veiled(state, target)):
        table.emit(rule, Deed(actor, does, target))
        return
    for side in dict.fromkeys((*state.owners(actor), *state.owners(target))):
        told = Deed(known_as(state, side, actor), does, known_as(state, side, target), side)
        table.emit(rule, told)


def in_sight(state: State, battle: Battle, faction: Id) -> Iterator[Unit | Marker | Contact]:
    """All that a side knows to be there: units, hulks, markers and contacts."""
    for id in battle.units:
        unit = state.units[id]
        is_there = unit.in_service or unit.status is UnitStatus.HULK
        if is_there and id not in battle.withdrawn and (unit.faction == faction or not unit.veil):
            yield unit
    for marker in live(state, Marker, battle.id):
        if marker.faction == faction or not marker.hidden:
            yield marker
    yield from (
        each for each in contacts_of(state, battle.id, faction) if each.fate in ("", "hulk")
    )


def sort_of(thing: Unit | Marker | Contact) -> str:
    """A `UnitKind`, or the name of a marker's type."""
    return type(thing).__name__.lower() if isinstance(thing, Marker) else thing.kind


def side_of(thing: Unit | Marker | Contact) -> Id | None:
    return thing.faction if isinstance(thing, Unit) else thing.allegiance


def sheet_known(state: State, faction: Id, id: Id) -> ShipSheet | None:
    """A target's sheet, as far as a faction has seen it."""
    match thing := state.find(id):
        case Contact():
            return thing.sheet
        case Unit(sheet=ShipSheet() as sheet) if sees(faction, state.confidants(id)):
            return sheet
    return None


def aim_at(state: State, own: Unit | Marker, id: Id, field: str = "target") -> Unit:
    """The unit, or the hulk, that a side means by an id. A refusal uses only that side's words."""
    battle = state.battles[own.battle or ""]
    if id == own.id:
        raise Invalid(f"{own.name} cannot be its own target.", field=field)
    thing, name = state.find(behind(state, id)), state.name_of(id)
    if not isinstance(thing, Unit):
        raise Invalid(f"{name} is not a ship or a fighter group.", field=field)
    if known_as(state, own.faction or "", thing.id) != id or thing.battle != battle.id:
        where = "not a contact" if battle.fog else "not"
        raise Invalid(f"{name} is {where} in this battle.", field=field)
    seen = state.components.get(id)
    if isinstance(seen, Contact) and battle.plotted and not seen.band and not seen.fate:
        raise Invalid(f"{name} is out of sensor range.", field=field, rule="house.sensor.bands")
    if thing.id in battle.withdrawn:
        raise Invalid(f"{name} has left the table.", field=field)
    if battle.plotted and not thing.position:
        raise Invalid(f"{name} is not on the table.", field=field)
    if not (thing.in_service or thing.status is UnitStatus.HULK):
        raise Invalid(f"{name} is {thing.status}.", field=field)
    return thing


def check_sensed(state: State, id: Id, field: str = "target") -> None:
    """Any other refusal would tell what sort of thing a blip is."""
    if isinstance(blip := state.find(id), Contact) and not blip.kind:
        raise Invalid(f"Sense {blip.name} first.", field=field, rule="house.sensor.bands")


def ship_aimed_at(state: State, own: Unit, id: Id, field: str = "target") -> Unit:
    check_sensed(state, id, field)
    target = aim_at(state, own, id, field)
    if target.craft:
        raise Invalid(f"{state.name_of(id)} is a squadron: use point defence on it.", field=field)
    return target

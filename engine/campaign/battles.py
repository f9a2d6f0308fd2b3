"""Opening a battle, and the comings and goings that are the same in every family."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta

from engine.campaign.families import FAMILIES
from engine.campaign.fuel import EMPTY
from engine.campaign.pickers import BattleId, places, units_fighting
from engine.campaign.pilots import FATE, CraftHit, launch, ready_to_fly
from engine.campaign.units import Based, carried_by, in_service, units_at_home
from engine.campaign.whereabouts import TRANSIT, in_transit, place_of, refitting
from engine.campaign.wounds import set_standing
from engine.core.commands import Command, Prominence
from engine.core.events import PersonEvent, PublicEvent, UnitEvent, Weight
from engine.core.fields import Given, Name, carried, pick
from engine.core.refusals import Blocked, Invalid
from engine.core.rules import Rule, rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Standing
from engine.model.seats import Role
from engine.model.units import Craft, Unit, UnitStatus

BATTLES = rule(
    "campaign.battle",
    "Battles",
    """Units come to a battle with the damage, losses and fuel they have, and take away whatever it
    does to them. A unit is in one battle at a time, and is locked against postings and transfers
    until that is closed.

    At a real table the models hold the positions, so Decklog asks for a range when it needs one.
    Entries can come in any order within a turn.""",
)


class BattleOpened(PublicEvent, tag="battle.opened/1"):
    battle: Id
    name: str
    family: str
    place: Id | None = None
    report: Id | None = None

    def evolve(self, state: State) -> None:
        state.battles[self.battle] = Battle(
            self.battle, self.name, self.family, state.campaign.day, self.place, report=self.report
        )
        if self.place:
            state.change(self.place, meeting=())

    def says(self) -> str:
        return f"{link(self.battle)} begins{f' at {link(self.place)}' if self.place else ''}."


class Joined(PublicEvent, tag="battle.joined/1"):
    battle: Id
    faction: Id
    units: tuple[Id, ...]

    def evolve(self, state: State) -> None:
        battle = state.battles[self.battle]
        side = battle.sides.get(self.faction, ()) + self.units
        state.change(battle.id, sides=battle.sides | {self.faction: side})
        for id in self.units:
            state.change(id, battle=battle.id, dock=None)

    def says(self) -> str:
        units = series(map(link, self.units))
        return f"{link(self.faction)} brings {units} to {link(self.battle)}."


class Withdrew(PublicEvent, tag="battle.withdrew/1"):
    battle: Id
    unit: Id

    def evolve(self, state: State) -> None:
        state.change(self.battle, withdrawn=(*state.battles[self.battle].withdrawn, self.unit))

    def says(self) -> str:
        return f"{link(self.unit)} leaves the table."


class TurnBegan(PublicEvent, tag="battle.turn-began/1"):
    battle: Id
    turn: int

    def evolve(self, state: State) -> None:
        state.change(self.battle, turn=self.turn)
        for id in state.battles[self.battle].units:
            sheet = state.units[id].sheet
            if sheet and (fresh := sheet.next_turn()) is not sheet:
                state.change(id, sheet=fresh)

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        return f"Turn {self.turn} begins."


class Destroyed(PublicEvent, tag="unit.destroyed/1"):
    unit: Id

    def evolve(self, state: State) -> None:
        state.change(self.unit, status=UnitStatus.DESTROYED, force=None, dock=None)

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.unit)} is destroyed."


class AbandonedShip(PersonEvent, tag="person.abandoned-ship/1"):
    battle: Id

    def evolve(self, state: State) -> None:
        state.change(self.person, battle=self.battle)
        set_standing(state, self.person, Standing.ADRIFT)

    def says(self) -> str:
        return f"{link(self.person)} takes to a life pod."


class ParkedCraftLost(UnitEvent, tag="craft.lost-parked/1"):
    number: int

    def evolve(self, state: State) -> None:
        craft = state.units[self.unit].craft
        assert craft
        state.change(self.unit, craft=Craft(craft.size, 0))

    def says(self) -> str:
        return f"{link(self.unit)} loses {count(self.number, 'parked craft', 'parked craft')}."


def fighting(state: State, id: Id) -> tuple[Unit, Battle]:
    """A unit that is still on the table, and its battle."""
    unit = in_service(state, id)
    if not unit.battle:
        raise Invalid(f"{unit.name} is not in a battle.")
    battle = state.battles[unit.battle]
    if id in battle.withdrawn:
        raise Invalid(f"{unit.name} has left the table.")
    return unit, battle


def still_open(state: State, id: Id) -> Battle:
    battle = state.battle(id)
    if battle.closed:
        raise Invalid(f"{battle.name} is closed.")
    return battle


def destroy(table: Table, rule: Rule, unit: Unit) -> None:
    assert unit.battle
    table.emit(rule, Destroyed(unit.id))
    evacuate(table, rule, unit)


def evacuate(table: Table, rule: Rule, unit: Unit) -> None:
    """Puts its named people adrift, and parts it from its squadrons."""
    assert unit.battle
    _abandon(table, rule, unit.id, unit.battle)
    for squadron in carried_by(table.state, unit.id):
        if not squadron.battle:
            _abandon_bay(table, rule, squadron, unit.battle)
        table.emit(rule, Based(squadron.id, None))


def wreck_bay(table: Table, rule: Rule, carrier: Unit, bay: int) -> None:
    """A squadron that was never launched is lost with its bay."""
    for squadron in carried_by(table.state, carrier.id):
        if squadron.bay == bay and not squadron.battle and carrier.battle:
            _wreck_craft(table, rule, squadron, carrier.battle)


def _abandon_bay(table: Table, rule: Rule, squadron: Unit, battle: Id) -> None:
    _wreck_craft(table, rule, squadron, battle)
    _abandon(table, rule, squadron.id, battle)


def _abandon(table: Table, rule: Rule, unit: Id, battle: Id) -> None:
    for person in table.state.aboard(unit):
        if person.standing is Standing.PRESENT:
            table.emit(rule, AbandonedShip(person.id, battle))


def _wreck_craft(table: Table, rule: Rule, squadron: Unit, battle: Id) -> None:
    for pilot in ready_to_fly(table.state, squadron):
        table.emit(FATE, CraftHit(squadron.id, battle, pilot.id, in_bay=True))
    craft = table.state.units[squadron.id].craft
    if craft and (parked := craft.ready + craft.damaged):
        table.emit(rule, ParkedCraftLost(squadron.id, parked))


def open_battle(
    table: Table, name: str, units: Sequence[Id], place: Id | None, report: Id | None = None
) -> Battle:
    state = table.state
    sheet = state.unit(units[0]).sheet
    assert sheet
    whereabouts = (place_of(state, state.unit(id)) for id in units)
    place = state.place(place).id if place else next(filter(None, whereabouts), None)
    table.battle = id = table.new_id(Kind.BATTLE)
    table.emit(BATTLES, BattleOpened(id, name, sheet.family, place, report))
    return state.battles[id]


def join(table: Table, battle: Battle, ids: Sequence[Id], *, with_squadrons: bool) -> None:
    state = table.state
    units = {id: in_service(state, id) for id in ids}
    if with_squadrons:
        units |= {squadron.id: squadron for squadron in able_to_launch(state, units.values())}
    for unit in units.values():
        _check_can_join(table, battle, unit)
    for faction in dict.fromkeys(unit.faction for unit in units.values()):
        own = tuple(unit.id for unit in units.values() if unit.faction == faction)
        table.emit(BATTLES, Joined(battle.id, faction, own))
    for unit in units.values():
        launch(table, unit, battle.id)


def able_to_launch(state: State, carriers: Iterable[Unit]) -> list[Unit]:
    return [
        squadron
        for carrier in carriers
        for squadron in carried_by(state, carrier.id)
        if not squadron.battle and ready_to_fly(state, squadron) and _bay_works(state, squadron)
    ]


def _bay_works(state: State, squadron: Unit) -> bool:
    carrier = state.units.get(squadron.carrier or "")
    if carrier is None or carrier.sheet is None or squadron.bay is None:
        return True
    return squadron.bay in carrier.sheet.bays()


def _check_can_join(table: Table, battle: Battle, unit: Unit) -> None:
    state = table.state
    if unit.battle:
        raise Invalid(f"{unit.name} is already in {state.name_of(unit.battle)}.", field="units")
    if unit.sheet and unit.sheet.family != battle.family:
        raise Invalid(f"{unit.name} is not a {FAMILIES[battle.family].title} unit.", field="units")
    if unit.craft and not ready_to_fly(state, unit):
        raise Invalid(f"{unit.name} has no craft with a fit pilot.", field="units")
    if not _bay_works(state, unit):
        table.forbid(BATTLES, f"The bay of {unit.name} is out, so it cannot launch.")
    if in_transit(state, unit):
        table.forbid(TRANSIT, f"{unit.name} is in transit.")
    elif battle.place and place_of(state, unit) not in (None, battle.place):
        table.forbid(TRANSIT, f"{unit.name} is not at {state.name_of(battle.place)}.")
    if refitting(state, unit):
        table.forbid(BATTLES, f"{unit.name} is in the middle of a refit.")
    if unit.status is UnitStatus.STRANDED:
        table.forbid(EMPTY, f"{unit.name} is stranded without fuel.")


def available(state: State, given: Given) -> list[Unit]:
    """A carried squadron is listed only once its carrier is in the battle: else it comes along."""
    battle = given.get("battle")
    return [
        unit
        for unit in units_at_home(state, given)
        if unit.in_service
        and (not unit.carrier or (battle and state.units[unit.carrier].battle == battle))
    ]


Forces = Annotated[tuple[Id, ...], pick("Units", Kind.UNIT, available), Meta(min_length=1)]
Field = Annotated[Id | None, pick("Place", Kind.PLACE, places, "By default, where the units are.")]
WithSquadrons = Annotated[bool, Meta(title="Carriers launch their squadrons")]


class OpenBattle(Command, tag="battle.open/1"):
    """Start recording a battle at the table. Reinforcements can join later."""

    title = "Start a battle"

    name: Name
    units: Forces
    with_squadrons: WithSquadrons = True
    place: Field = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        if place := state.places.get(given.get("place", "")):
            there = [unit.id for unit in available(state, {}) if unit.place == place.id]
            return {"name": f"Battle of {place.name}"[:80], "units": there}
        return {"name": f"Battle {len(state.battles) + 1}"}

    def decide(self, table: Table) -> None:
        battle = open_battle(table, self.name, self.units, self.place)
        join(table, battle, self.units, with_squadrons=self.with_squadrons)


class Reinforce(Command, tag="battle.join/1"):
    """Bring more units to the table, or launch a squadron that was held back."""

    title = "Add units"
    prominence = Prominence.RARE

    battle: BattleId
    units: Forces
    with_squadrons: WithSquadrons = True

    def decide(self, table: Table) -> None:
        battle = still_open(table.state, self.battle)
        join(table, battle, self.units, with_squadrons=self.with_squadrons)


class Withdraw(Command, tag="battle.withdraw/1"):
    """Take a unit off the table. It plays no further part in the battle."""

    title = "Leave the table"
    prominence = Prominence.RARE
    role = Role.PLAYER

    unit: Annotated[Id, pick("Unit", Kind.UNIT, units_fighting)]

    def decide(self, table: Table) -> None:
        unit, battle = fighting(table.state, self.unit)
        table.emit(BATTLES, Withdrew(battle.id, unit.id))


class NextTurn(Command, tag="battle.next-turn/1"):
    """End this turn. Weapons can fire again, and each ship can have a new order."""

    title = "Next turn"
    role = Role.PLAYER
    rolls = True

    battle: BattleId
    ending: Annotated[int | None, carried("The turn that you mean to end")] = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        return {"ending": state.battle(given["battle"]).turn}

    def decide(self, table: Table) -> None:
        battle = still_open(table.state, self.battle)
        if self.ending not in (None, battle.turn):
            raise Blocked(f"It is turn {battle.turn} now, not turn {self.ending}.")
        FAMILIES[battle.family].end_turn(table, battle)
        table.emit(BATTLES, TurnBegan(battle.id, battle.turn + 1))

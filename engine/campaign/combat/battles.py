"""Opening a battle, and the comings and goings that are the same in every family."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from msgspec import Meta

from engine.campaign.families import FAMILIES, family_of
from engine.campaign.map.whereabouts import TRANSIT, in_transit, place_of, refitting
from engine.campaign.personnel.pilots import launch, ready_to_fly
from engine.campaign.pickers import BattleId, places, units_fighting
from engine.campaign.supply.fuel import EMPTY
from engine.campaign.units import carried_by, in_service, units_at_home
from engine.core.commands import Command, Prominence
from engine.core.events import Event, PublicEvent, SeenEvent, Weight
from engine.core.fields import Given, Name, carried, pick
from engine.core.hooks import Hook
from engine.core.refusals import Blocked, Invalid, Refusal
from engine.core.rules import Rule, rule
from engine.core.sentences import link, series
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id, Kind, birth_order
from engine.model.seats import Audience, Role
from engine.model.units import Unit, UnitStatus, Veil

BATTLES = rule(
    "campaign.battle",
    "Battles",
    """Units come to a battle with the damage, losses and fuel they have, and take away whatever it
    does to them. A unit is in one battle at a time, and is locked against postings and transfers
    until that is closed.

    At a real table the models hold the positions, so Decklog asks for a range when it needs one.
    Entries can come in any order within a turn.""",
)


BATTLE_OPENED: Hook[[Table, Id], None] = Hook()


class BattleOpened(PublicEvent, tag="battle.opened/1"):
    battle: Id
    name: str
    family: str
    place: Id | None = None
    report: Id | None = None
    fog: bool = False
    plotted: bool = False
    hours: int = 0

    def evolve(self, state: State) -> None:
        battle = Battle(self.battle, self.name, self.family, state.campaign.day, self.place)
        state.battles[self.battle] = battle.but(
            report=self.report, fog=self.fog, plotted=self.plotted, hours=self.hours
        )
        if self.place:
            state.change(self.place, meeting=())

    def says(self) -> str:
        where = f" at {link(self.place)}" if self.place else ""
        return f"{link(self.battle)} begins{where}{', in the fog of war' * self.fog}."


class TookPart(PublicEvent, tag="battle.took-part/1"):
    """All that the others are told of a side in the fog."""

    battle: Id
    faction: Id

    def evolve(self, state: State) -> None:
        sides = state.battles[self.battle].sides
        state.change(self.battle, sides=sides | {self.faction: sides.get(self.faction, ())})

    def says(self) -> str:
        return f"{link(self.faction)} takes part in {link(self.battle)}."


class Joined(Event, tag="battle.joined/1"):
    battle: Id
    faction: Id
    units: tuple[Id, ...]

    def evolve(self, state: State) -> None:
        battle = state.battles[self.battle]
        side = tuple(dict.fromkeys(battle.sides.get(self.faction, ()) + self.units))
        state.change(battle.id, sides=battle.sides | {self.faction: side})
        for id in self.units:
            unit = state.units[id]
            veil = Veil(unit.status, unit.force) if battle.fog else None
            state.change(id, battle=battle.id, dock=None, veil=veil)

    def witnesses(self, state: State) -> Audience:
        return state.onlookers(self.units[0])

    def says(self) -> str:
        units = series(map(link, self.units))
        return f"{link(self.faction)} brings {units} to {link(self.battle)}."


class Withdrew(SeenEvent, tag="battle.withdrew/1"):
    battle: Id

    def evolve(self, state: State) -> None:
        state.change(self.battle, withdrawn=(*state.battles[self.battle].withdrawn, self.unit))

    def says(self) -> str:
        return f"{link(self.unit)} leaves the table."


class PhaseBegan(PublicEvent, tag="battle.phase-began/1"):
    battle: Id
    phase: str

    def evolve(self, state: State) -> None:
        state.change(self.battle, phase=self.phase)

    def weight(self) -> Weight:
        return Weight.DETAIL

    def says(self) -> str:
        return f"Next: {self.phase}."


class TurnBegan(PublicEvent, tag="battle.turn-began/1"):
    battle: Id
    turn: int

    def evolve(self, state: State) -> None:
        state.change(self.battle, turn=self.turn, phase="")
        for id in state.battles[self.battle].units:
            unit = state.units[id]
            if unit.sheet and (fresh := unit.sheet.next_turn()) is not unit.sheet:
                state.units[id] = unit.but(sheet=fresh)

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        return f"Turn {self.turn} begins."


def fighting(state: State, id: Id) -> tuple[Unit, Battle]:
    """A unit that is still on the table, and its battle."""
    unit = in_service(state, id)
    if not unit.battle:
        raise Invalid(f"{unit.name} is not in a battle.")
    battle = state.battles[unit.battle]
    if id in battle.withdrawn:
        raise Invalid(f"{unit.name} has left the table.")
    return unit, battle


@contextmanager
def blaming(unit: Unit) -> Iterator[None]:
    """In a command about many units, makes a refusal name the one that it is about."""
    try:
        yield
    except Refusal as refusal:
        refusal.field = unit.id
        if unit.name not in refusal.message:
            refusal.message = f"{unit.name}: {refusal.message}"
        raise


def still_open(state: State, id: Id) -> Battle:
    battle = state.battle(id)
    if battle.closed:
        raise Invalid(f"{battle.name} is closed.")
    return battle


def withdraw(table: Table, rule: Rule, unit: Unit) -> None:
    assert unit.battle
    table.emit(rule, Withdrew(unit.id, unit.battle))


def next_turn(table: Table, battle: Battle) -> None:
    table.emit(BATTLES, TurnBegan(battle.id, battle.turn + 1))
    FAMILIES[battle.family].began_turn(table, table.state.battles[battle.id])


def open_battle(
    table: Table, name: str, units: Sequence[Id], place: Id | None, **terms: Any
) -> Battle:
    """`terms` are the other fields of `BattleOpened`."""
    state = table.state
    whereabouts = (place_of(state, state.unit(id)) for id in units)
    place = state.place(place).id if place else next(filter(None, whereabouts), None)
    table.battle = id = table.new_id(Kind.BATTLE)
    table.emit(BATTLES, BattleOpened(id, name, family_of(state.unit(units[0])).id, place, **terms))
    return state.battles[id]


def join(table: Table, battle: Battle, ids: Sequence[Id], *, with_squadrons: bool) -> list[Id]:
    """Says which units came."""
    state = table.state
    units = {id: in_service(state, id) for id in ids}
    if with_squadrons:
        units |= {squadron.id: squadron for squadron in able_to_launch(state, units.values())}
    for unit in units.values():
        _check_can_join(table, battle, unit)
    sides = list(dict.fromkeys(unit.faction for unit in units.values()))
    for faction in sorted(sides, key=birth_order) if battle.fog else sides:
        if battle.fog and faction not in battle.sides:
            table.emit(BATTLES, TookPart(battle.id, faction))
        own = tuple(unit.id for unit in units.values() if unit.faction == faction)
        table.emit(BATTLES, Joined(battle.id, faction, own))
    for unit in units.values():
        launch(table, unit, battle.id)
    return list(units)


def bring_in(table: Table, battle: Battle, ids: Sequence[Id], *, with_squadrons: bool) -> None:
    came = join(table, battle, ids, with_squadrons=with_squadrons)
    FAMILIES[battle.family].joined(table, table.state.battles[battle.id], came)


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
    if unit.is_lone_craft and not ready_to_fly(state, unit):
        raise Invalid(f"{unit.name} has no fit pilot. Assign one from the roster.", field="units")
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


Hours = Annotated[
    int, Meta(title="Hours for each round", description="0 for no deadline.", ge=0, le=2000)
]


class OpenBattle(Command, tag="battle.open/1"):
    """Start a battle, at a real table or plotted by Decklog. Reinforcements can join later."""

    title = "Start a battle"
    server_rolls = True

    name: Name
    units: Forces
    with_squadrons: WithSquadrons = True
    place: Field = None
    plotted: Annotated[
        bool,
        Meta(title="Plot it here", description="Players send sealed orders; no table is needed."),
    ] = False
    hours: Hours = 0

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        if place := state.places.get(given.get("place", "")):
            there = [unit.id for unit in available(state, {}) if unit.place == place.id]
            return {"name": f"Battle of {place.name}"[:80], "units": there}
        return {"name": f"Battle {len(state.battles) + 1}"}

    def decide(self, table: Table) -> None:
        family = family_of(table.state.unit(self.units[0]))
        if self.plotted and not family.plotter:
            raise Invalid(f"{family.title} battles cannot be plotted.", field="plotted")
        if self.hours and not self.plotted:
            raise Invalid("Only a plotted battle has deadlines.", field="hours")
        fog = family.has_fog(table.state)
        if fog and not table.state.campaign.closed_books:
            raise Invalid("Fog of war needs closed books. Close them under “Name and visibility”.")
        terms = {"fog": fog, "plotted": self.plotted, "hours": self.hours}
        battle = open_battle(table, self.name, self.units, self.place, **terms)
        bring_in(table, battle, self.units, with_squadrons=self.with_squadrons)
        BATTLE_OPENED.run(table, battle.id)


class Reinforce(Command, tag="battle.join/1"):
    """Bring more units to the table, or launch a squadron that was held back."""

    title = "Add units"
    server_rolls = True
    prominence = Prominence.RARE

    battle: BattleId
    units: Forces
    with_squadrons: WithSquadrons = True

    def decide(self, table: Table) -> None:
        battle = still_open(table.state, self.battle)
        bring_in(table, battle, self.units, with_squadrons=self.with_squadrons)


class Withdraw(Command, tag="battle.withdraw/1"):
    """Take a unit off the table. It plays no further part in the battle."""

    title = "Leave the table"
    rolls = True
    at_table = True
    prominence = Prominence.RARE
    role = Role.PLAYER

    unit: Annotated[Id, pick("Unit", Kind.UNIT, units_fighting)]

    def decide(self, table: Table) -> None:
        unit, battle = fighting(table.state, self.unit)
        withdraw(table, BATTLES, unit)
        FAMILIES[battle.family].withdrew(table, unit)


class NextTurn(Command, tag="battle.next-turn/1"):
    """End this turn. Weapons can fire again, and each ship can have a new order."""

    title = "Next turn"
    at_table = True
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
        if battle.plotted:
            raise Invalid(f"{battle.name} is plotted. Its turn ends when its round is played.")
        FAMILIES[battle.family].end_turn(table, battle)
        next_turn(table, battle)

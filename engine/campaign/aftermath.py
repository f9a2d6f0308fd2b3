"""Closing a battle: who holds the field, and what becomes of those left floating on it."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.campaign.battles import BATTLES, still_open
from engine.campaign.families import FAMILIES
from engine.campaign.fuel import EMPTY, Stranded, is_dry
from engine.campaign.people import Posted
from engine.campaign.pickers import BattleId, factions, on_table
from engine.campaign.pilots import fates_owed, roll_fates
from engine.campaign.wounds import admit, set_standing
from engine.core.commands import Command
from engine.core.events import PersonEvent, PublicEvent, UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Person, Standing
from engine.model.seats import Faction
from engine.model.units import UnitKind

RESCUE = rule(
    "pilot.rescue",
    "Rescue",
    """Survivors and repairable craft float where they fell until the battle is closed. The side
    that holds the field picks up its own. It takes the others prisoner, sends them home with their
    craft, leaves them, or kills them.

    Anyone left behind, or adrift on a field that nobody holds, is missing, and their craft is lost.
    The referee may later rule that they were found.""",
)


class Terms(StrEnum):
    TAKE = "take"
    FREE = "free"
    LEAVE = "leave"
    KILL = "kill"


class Rescued(PersonEvent, tag="person.rescued/1"):
    by: Id

    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.PRESENT)

    def says(self) -> str:
        return f"{link(self.person)} is picked up by {link(self.by)}, and goes home."


class Captured(PersonEvent, tag="person.captured/1"):
    by: Id

    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.CAPTURED, captor=self.by)

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.person)} is taken prisoner by {link(self.by)}."


class WentMissing(PersonEvent, tag="person.missing/1"):
    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.MISSING)

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"Nobody comes for {link(self.person)}, who is posted missing."


class KilledAdrift(PersonEvent, tag="person.killed-adrift/1"):
    by: Id

    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.DEAD)

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.person)} is killed by {link(self.by)} while adrift."


class CraftRecovered(UnitEvent, tag="craft.recovered/1"):
    number: int

    def evolve(self, state: State) -> None:
        craft = state.units[self.unit].craft
        assert craft
        damaged = min(craft.damaged + self.number, craft.size - craft.ready)
        state.change(self.unit, craft=craft.but(damaged=damaged))

    def says(self) -> str:
        return (
            f"{link(self.unit)} gets back {count(self.number, 'damaged craft', 'damaged craft')}."
        )


class CraftLeft(UnitEvent, tag="craft.left/1"):
    number: int

    def says(self) -> str:
        craft = count(self.number, "repairable craft", "repairable craft")
        return f"{link(self.unit)} loses {craft} left on the field."


class Towed(UnitEvent, tag="unit.towed/1"):
    def says(self) -> str:
        return f"{link(self.unit)} is towed home with an empty tank."


class BattleClosed(PublicEvent, tag="battle.closed/1"):
    battle: Id
    holder: Id | None

    def evolve(self, state: State) -> None:
        state.change(self.battle, closed=True, holder=self.holder)
        for id in state.battles[self.battle].units:
            sheet = state.units[id].sheet
            state.change(id, battle=None, sheet=sheet and sheet.after_battle())
        for person in [each for each in state.people.values() if each.battle == self.battle]:
            state.change(person.id, battle=None)

    def says(self) -> str:
        holder = link(self.holder) if self.holder else "nobody"
        return f"{link(self.battle)} ends with {holder} holding the field."


def adrift(state: State, battle: Id) -> list[Person]:
    return [
        person
        for person in state.people.values()
        if person.battle == battle and person.standing is Standing.ADRIFT
    ]


def combatants(state: State, given: Given) -> list[Faction]:
    return [state.factions[id] for id in state.owners(given.get("battle", ""))]


class CloseBattle(Command, tag="battle.close/1"):
    """End the battle. Any rolls still owed are made, and the survivors are picked up or left."""

    title = "Close the battle"
    rolls = True

    battle: BattleId
    holder: Annotated[Id | None, pick("Who holds the field", Kind.FACTION, combatants)] = None
    terms: Annotated[Terms, Meta(title="What they do with other survivors")] = Terms.TAKE

    def decide(self, table: Table) -> None:
        battle = still_open(table.state, self.battle)
        if self.holder and self.holder not in battle.factions:
            name = table.state.faction(self.holder).name
            raise Invalid(f"{name} took no part in {battle.name}.", field="holder")
        FAMILIES[battle.family].end_battle(table, battle)
        roll_fates(table, battle.id, fates_owed(table.state.battles[battle.id]))
        battle = table.state.battles[battle.id]
        survivors = adrift(table.state, battle.id)
        for person in survivors:
            self._pick_up(table, person)
        self._recover_craft(table, battle)
        self._tow(table, battle)
        admit(table, [person.id for person in survivors])
        table.emit(BATTLES, BattleClosed(battle.id, self.holder))

    def _terms_for(self, faction: Id) -> Terms:
        if self.holder is None:
            return Terms.LEAVE
        return Terms.FREE if faction == self.holder else self.terms

    def _pick_up(self, table: Table, person: Person) -> None:
        holder = self.holder or ""
        match self._terms_for(person.faction):
            case Terms.FREE:
                table.emit(RESCUE, Rescued(person.id, holder))
                if person.unit and not table.state.units[person.unit].in_service:
                    table.emit(RESCUE, Posted(person.id, None))
            case Terms.TAKE:
                table.emit(RESCUE, Captured(person.id, holder))
            case Terms.KILL:
                table.emit(RESCUE, KilledAdrift(person.id, holder))
            case Terms.LEAVE:
                table.emit(RESCUE, WentMissing(person.id))

    def _recover_craft(self, table: Table, battle: Battle) -> None:
        wrecks = [craft.squadron for craft in battle.downed if craft.repairable]
        for id in dict.fromkeys(wrecks):
            sent_home = self._terms_for(table.state.units[id].faction) is Terms.FREE
            table.emit(RESCUE, (CraftRecovered if sent_home else CraftLeft)(id, wrecks.count(id)))

    def _tow(self, table: Table, battle: Battle) -> None:
        for unit in on_table(table.state, battle):
            if is_dry(table.state, unit) and unit.kind is not UnitKind.STATION:
                towed = self._terms_for(unit.faction) is Terms.FREE
                table.emit(EMPTY, Towed(unit.id) if towed else Stranded(unit.id))


def missing(state: State, given: Given) -> list[Person]:
    return [person for person in state.people.values() if person.standing is Standing.MISSING]


class FindPerson(Command, tag="person.find/1"):
    """Rule that someone missing has been found. If another faction finds them, it holds them."""

    title = "Found"
    rolls = True

    person: Annotated[Id, pick("Person", Kind.PERSON, missing)]
    by: Annotated[Id, pick("Found by", Kind.FACTION, factions)]

    def decide(self, table: Table) -> None:
        person = table.state.person(self.person)
        if person.standing is not Standing.MISSING:
            raise Invalid(f"{person.name} is not missing.")
        own = table.state.faction(self.by).id == person.faction
        table.emit(RESCUE, (Rescued if own else Captured)(person.id, self.by))
        admit(table, [person.id])

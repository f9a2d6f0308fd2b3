"""Closing a battle: who holds the field, and what becomes of those left floating on it."""

from collections.abc import Container, Mapping
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from engine.campaign.combat.battles import BATTLES, still_open
from engine.campaign.combat.wrecks import evacuate
from engine.campaign.families import FAMILIES
from engine.campaign.map.places import hand_over
from engine.campaign.personnel import crew
from engine.campaign.personnel.people import Posted, everyone
from engine.campaign.personnel.pilots import fates_owed, roll_fates
from engine.campaign.personnel.prisoners import Captured
from engine.campaign.personnel.wounds import admit, set_standing
from engine.campaign.pickers import BattleId, UnitId, factions, on_table
from engine.campaign.supply.fuel import EMPTY, Stranded, is_dry
from engine.campaign.supply.salvage import SALVAGE, Disposal, dispose, return_to_service
from engine.campaign.supply.yards import allot_berths
from engine.core.commands import Command
from engine.core.events import PersonEvent, PublicEvent, UnitEvent, Weight
from engine.core.fields import Given, pick
from engine.core.hooks import Hook
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import count, link, series
from engine.core.state import State
from engine.core.table import Table
from engine.model.battles import Battle
from engine.model.components import Component
from engine.model.ids import Id, Kind, birth_order
from engine.model.people import Person, Standing
from engine.model.seats import Faction
from engine.model.units import UnitKind
from engine.model.values import Value

RESCUE = rule(
    "pilot.rescue",
    "Rescue",
    """Survivors and repairable craft float where they fell until the battle is closed. The side
    that holds the field picks up its own. It takes the others prisoner, sends them home with their
    craft, leaves them, or kills them.

    Anyone left behind, or adrift on a field that nobody holds, is missing, and their craft is lost.
    The referee may later rule that they were found.""",
)
BATTLE_CLOSED: Hook[[Table, Battle], None] = Hook()


class Terms(StrEnum):
    TAKE = "take"
    FREE = "free"
    LEAVE = "leave"
    KILL = "kill"


_STANDING_BY_TERMS = {
    Terms.TAKE: Standing.CAPTURED,
    Terms.FREE: Standing.PRESENT,
    Terms.LEAVE: Standing.MISSING,
    Terms.KILL: Standing.DEAD,
}


class Rescued(PersonEvent, tag="person.rescued/1"):
    by: Id

    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.PRESENT)

    def says(self) -> str:
        return f"{link(self.person)} is picked up by {link(self.by)}, and goes home."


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


class LossesKnown(PublicEvent, tag="battle.losses-known/1"):
    units: tuple[Id, ...]

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"The fog lifts on the loss of {series(map(link, self.units))}."


class BattleClosed(PublicEvent, tag="battle.closed/1"):
    battle: Id
    holder: Id | None
    result: str = ""
    scores: dict[Id, int] = {}

    def evolve(self, state: State) -> None:
        state.change(
            self.battle, closed=True, holder=self.holder, result=self.result, scores=self.scores
        )
        for id in state.battles[self.battle].units:
            unit = state.units[id]
            state.units[id] = unit.but(
                battle=None,
                position=None,
                veil=None,
                sheet=unit.sheet and unit.sheet.after_battle(),
                idle_since_day=state.campaign.day,
            )
        for person in [each for each in state.people.values() if each.battle == self.battle]:
            state.change(person.id, battle=None)
        for component in state.every(Component, self.battle):
            del state.components[component.id]

    def weight(self) -> Weight:
        return Weight.LEAD

    def says(self) -> str:
        holder = link(self.holder) if self.holder else "nobody"
        scores = (
            series(f"{link(id)} {score}" for id, score in self.scores.items())
            if self.scores
            else ""
        )
        result = f": {self.result.rstrip('.')}" if self.result else ""
        result += f" ({scores})" if scores else ""
        return f"{link(self.battle)} ends with {holder} holding the field{result}."


def adrift(state: State, battle: Id) -> list[Person]:
    return [
        person
        for person in state.people.values()
        if person.battle == battle and person.standing is Standing.ADRIFT
    ]


def combatants(state: State, given: Given) -> list[Faction]:
    ids = (
        state.owners(given["battle"])
        if "battle" in given
        else given.get("factions", state.factions)
    )
    return [state.factions[id] for id in ids]


class Treatment(Value):
    person: Annotated[Id, pick("Person", Kind.PERSON, everyone)]
    terms: Terms


class Wreck(Value):
    unit: UnitId
    disposal: Disposal


class Closing(Command, kw_only=True):
    """The aftermath, however the battle was recorded."""

    rolls = True

    holder: Annotated[Id | None, pick("Who holds the field", Kind.FACTION, combatants)] = None
    terms: Annotated[Terms, Meta(title="What they do with the others' survivors")] = Terms.TAKE
    allies: Annotated[
        tuple[Id, ...], pick("Their allies", Kind.FACTION, combatants, "Rescued like their own.")
    ] = ()
    exceptions: Annotated[tuple[Treatment, ...], Meta(description="People treated otherwise.")] = ()
    wrecks: Annotated[
        tuple[Wreck, ...],
        Meta(description="By default a wreck breaks up, and a dry ship is towed or stranded."),
    ] = ()
    takes_place: Annotated[bool, Meta(title="Whoever holds the field takes the place")] = True
    result: Annotated[str, Meta(max_length=200, description="Such as: a narrow victory.")] = ""
    scores: Annotated[
        dict[Id, Annotated[int, Meta(ge=-999_999, le=999_999)]], Meta(description="By faction.")
    ] = {}

    def close(self, table: Table, id: Id) -> None:
        state = table.state
        self._check(state, state.battles[id])
        FAMILIES[state.battles[id].family].end_battle(table, state.battles[id])
        disposals = self._give_up_ships(table, state.battles[id])
        roll_fates(table, id, fates_owed(state.battles[id]))
        battle = state.battles[id]
        disposals |= self._salvage_lone_craft(state, battle, disposals)
        present = [
            each.id
            for each in state.people.values()
            if each.battle == id or each.unit in battle.units
        ]
        self._count_crews(table, battle, disposals)
        for person in adrift(state, id):
            self._pick_up(table, person, disposals)
        self._recover_craft(table, battle)
        self._clear_field(table, battle, disposals)
        admit(table, present)
        if battle.place and self.holder and self.takes_place:
            hand_over(table, battle.place, self.holder)
        if battle.fog and (lost := [each for each in disposals if state.units[each].is_lost]):
            table.emit(BATTLES, LossesKnown(tuple(sorted(lost, key=birth_order))))
        table.emit(BATTLES, BattleClosed(id, self.holder, self.result, self.scores))
        BATTLE_CLOSED.run(table, state.battles[id])
        return_to_service(table)
        allot_berths(table)

    def _check(self, state: State, battle: Battle) -> None:
        for id in filter(None, (self.holder, *self.allies, *self.scores)):
            if id not in battle.factions:
                raise Invalid(
                    f"{state.faction(id).name} took no part in {battle.name}.", field="holder"
                )
        for wreck in self.wrecks:
            unit = state.unit(wreck.unit)
            if unit.id not in battle.units or unit.id in battle.withdrawn or unit.craft:
                raise Invalid(f"{unit.name} is not a ship left on the field.", field="wrecks")
            if wreck.disposal is Disposal.TAKEN and not self.holder:
                raise Invalid(
                    f"Somebody has to hold the field to take {unit.name}.", field="holder"
                )
            if (
                wreck.disposal is Disposal.TAKEN
                and unit.in_service
                and self._is_friend(unit.faction)
            ):
                raise Invalid(
                    f"{unit.name} is no wreck, and its own side holds the field.", field="wrecks"
                )

    def _is_friend(self, faction: Id) -> bool:
        return bool(self.holder) and faction in (self.holder, *self.allies)

    def _terms_for(self, faction: Id) -> Terms:
        if self.holder is None:
            return Terms.LEAVE
        return Terms.FREE if self._is_friend(faction) else self.terms

    def _give_up_ships(self, table: Table, battle: Battle) -> dict[Id, Disposal | None]:
        """Every ship that its crew leaves, with what becomes of it if the referee has said."""
        state = table.state
        given_up: dict[Id, Disposal | None] = {
            id: Disposal.EXPLODED if id in battle.exploded else None
            for id in battle.units
            if state.units[id].is_lost
        }
        for wreck in self.wrecks:
            if wreck.unit not in given_up:
                evacuate(table, SALVAGE, state.units[wreck.unit])
            given_up[wreck.unit] = wreck.disposal
        return given_up

    def _salvage_lone_craft(
        self, state: State, battle: Battle, disposals: Mapping[Id, Disposal | None]
    ) -> dict[Id, Disposal]:
        """One that the fate roll left worth repairing is taken home, or else stays as a hulk."""
        wrecks = (state.units[craft.squadron] for craft in battle.downed if craft.repairable)
        return {
            unit.id: Disposal.TAKEN if self._is_friend(unit.faction) else Disposal.ABANDONED
            for unit in wrecks
            if unit.is_lone_craft and unit.is_lost and not disposals.get(unit.id)
        }

    def _count_crews(
        self, table: Table, battle: Battle, disposals: Mapping[Id, Disposal | None]
    ) -> None:
        state = table.state
        crew.count_casualties(table, [state.units[id] for id in battle.units])
        exploded = {id: how is Disposal.EXPLODED for id, how in disposals.items()}
        crew.escape(
            table, {id: blown for id, blown in exploded.items() if blown or state.units[id].is_lost}
        )
        for unit in map(state.unit, disposals):
            if unit.crew and unit.crew.alive:
                standing, by = _STANDING_BY_TERMS[self._terms_for(unit.faction)], self.holder
                if exploded[unit.id]:
                    standing, by = Standing.DEAD, None
                table.emit(
                    crew.SURVIVORS,
                    crew.CrewLeft(unit.id, unit.faction, unit.crew.alive, standing, by),
                )

    def _pick_up(self, table: Table, person: Person, given_up: Container[Id]) -> None:
        holder, terms = self.holder or "", self._terms_for(person.faction)
        if holder and person.faction != holder:
            terms = next(
                (each.terms for each in self.exceptions if each.person == person.id), terms
            )
        match terms:
            case Terms.FREE:
                table.emit(RESCUE, Rescued(person.id, holder))
                if person.unit and person.unit in given_up:
                    table.emit(RESCUE, Posted(person.id, None))
            case Terms.TAKE:
                table.emit(RESCUE, Captured(person.id, holder))
            case Terms.KILL:
                table.emit(RESCUE, KilledAdrift(person.id, holder))
            case Terms.LEAVE:
                table.emit(RESCUE, WentMissing(person.id))

    def _recover_craft(self, table: Table, battle: Battle) -> None:
        wrecks = [craft.squadron for craft in battle.downed if craft.repairable]
        for id in (id for id in dict.fromkeys(wrecks) if table.state.units[id].craft):
            sent_home = self._terms_for(table.state.units[id].faction) is Terms.FREE
            table.emit(RESCUE, (CraftRecovered if sent_home else CraftLeft)(id, wrecks.count(id)))

    def _clear_field(
        self, table: Table, battle: Battle, disposals: Mapping[Id, Disposal | None]
    ) -> None:
        state = table.state
        for id, how in disposals.items():
            if how and not (how is Disposal.EXPLODED and id in battle.exploded):
                owner = state.units[id].faction
                dispose(
                    table, state.units[id], how, owner if self._is_friend(owner) else self.holder
                )
        has_a_lift = FAMILIES[battle.family].has_a_lift
        for unit in (each for each in on_table(state, battle) if is_dry(state, each)):
            if unit.kind is not UnitKind.STATION and not has_a_lift(state, unit):
                towed = self._terms_for(unit.faction) is Terms.FREE
                table.emit(EMPTY, Towed(unit.id) if towed else Stranded(unit.id))


class CloseBattle(Closing, tag="battle.close/1"):
    """End the battle. Any rolls still owed are made, and the survivors are picked up or left."""

    title = "Close the battle"

    battle: BattleId

    def decide(self, table: Table) -> None:
        self.close(table, still_open(table.state, self.battle).id)


def missing(state: State, given: Given) -> list[Person]:
    return state.people_who_are(Standing.MISSING)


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

"""The figures of an SF3D unit, and the marks that a battle leaves on its sheet."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Any, Self

from msgspec import Meta

from engine.core.fields import Name
from engine.core.refusals import Invalid
from engine.core.sentences import count
from engine.core.state import State
from engine.model.ids import Id
from engine.model.units import Blueprint, Sheet, Unit
from engine.model.values import Value

FAMILY = "sf3d"


class Sort(StrEnum):
    SUIT = "suit"
    LARGE_SUIT = "large-suit"
    SPACE_UNIT = "space-unit"
    INTERCEPTOR = "interceptor"
    BANANA_BOAT = "banana-boat"
    DECOY_POD = "decoy-pod"

    @property
    def words(self) -> str:
        return self.replace("-", " ")

    @property
    def is_inert(self) -> bool:
        """It neither thrusts nor fires in space."""
        return self in (Sort.LARGE_SUIT, Sort.DECOY_POD)


class Durability(StrEnum):
    A = "A"
    B = "B"
    C = "C"


class Gun(Value):
    name: Name
    attack: Annotated[int, Meta(ge=1, le=99)]
    range: Annotated[int, Meta(description="In hexes.", ge=0, le=99)]
    laser: Annotated[bool, Meta(description="It cannot fire on an empty tank.")] = False
    shots: Annotated[int, Meta(description="0 if it never runs out.", ge=0, le=99)] = 0


class Thrusters(Value):
    """The most points that each thruster gives in a turn."""

    ahead: int = 0
    sideways: int = 0
    astern: int = 0
    turning: int = 0
    manoeuvre: int = 0
    """How many of them can fire in one turn."""

    @property
    def by_side(self) -> tuple[int, ...]:
        """Clockwise from dead ahead."""
        flank = (self.sideways, self.sideways)
        return (self.ahead, *flank, self.astern, *flank)

    @property
    def most(self) -> int:
        return sum(sorted((*self.by_side, self.turning), reverse=True)[: self.manoeuvre])


class Plan(Blueprint, tag="sf3d.plan/1"):
    sort: Sort
    defence: int
    durability: Durability
    thrusters: Thrusters = Thrusters()
    guns: tuple[Gun, ...] = ()

    def new_sheet(self) -> UnitSheet:
        return UnitSheet(self)


class Turn(Value):
    """The marks that last one turn."""

    thrust: int = 0
    fired: bool = False
    stunned: bool = False
    stunned_next: bool = False


class UnitSheet(Sheet, tag="sf3d.sheet/1"):
    family = FAMILY

    plan: Plan
    wrecked: bool = False
    decoys_spent: bool = False
    shots_spent: dict[int, int] = {}
    """By the number of the weapon."""
    turn: Turn = Turn()

    @property
    def guns(self) -> list[tuple[int, Gun, int | None]]:
        """Each with its number, and the shots that it has left if it counts them."""
        return [
            (number, gun, gun.shots - self.shots_spent.get(number, 0) if gun.shots else None)
            for number, gun in enumerate(self.plan.guns, 1)
        ]

    @property
    def has_stores(self) -> bool:
        """Whether it carries anything, besides fuel, that can be used up."""
        return self.plan.sort is Sort.DECOY_POD or any(gun.shots for gun in self.plan.guns)

    def gun(self, number: int) -> Gun:
        if not 1 <= number <= len(self.plan.guns):
            has = count(len(self.plan.guns), "weapon")
            raise Invalid(f"There is no weapon #{number}: it has {has}.", field="weapon")
        return self.plan.guns[number - 1]

    def next_turn(self) -> Self:
        return self.but(turn=Turn(stunned=self.turn.stunned_next))

    def after_battle(self) -> Self:
        return self.but(turn=Turn())

    def figures(self) -> dict[str, object]:
        return {
            "sort": self.plan.sort,
            "defence": self.plan.defence,
            "durability": self.plan.durability,
            "shots_left": [left for _, _, left in self.guns],
            "decoys_spent": self.decoys_spent,
            "stunned": self.turn.stunned,
        }

    def readings(self) -> dict[str, object]:
        if self.plan.sort is Sort.DECOY_POD:
            return {"Decoys": "used up" if self.decoys_spent else "packed"}
        return {f"Shots in {gun.name}": left for _, gun, left in self.guns if gun.shots}

    def soundness(self) -> tuple[int, int]:
        return int(not self.wrecked), 1

    def needs_repair(self) -> bool:
        return self.wrecked

    def shots_missing(self) -> int:
        return sum(self.shots_spent.values()) + self.decoys_spent

    def can_jump(self) -> bool:
        """The source has no drives between places, so anything can travel the campaign's map."""
        return True

    def cockpits(self) -> int:
        return 0 if self.plan.sort in (Sort.BANANA_BOAT, Sort.DECOY_POD) else 1


def sheet_of(unit: Unit) -> UnitSheet:
    if not isinstance(unit.sheet, UnitSheet):
        raise Invalid(f"{unit.name} is not an SF3D unit.")
    return unit.sheet


def sort_of(unit: Unit) -> Sort:
    return sheet_of(unit).plan.sort


def mark_turn(state: State, id: Id, **changes: Any) -> None:
    state.mark(id, turn=sheet_of(state.units[id]).turn.but(**changes))

"""Debris, clouds, gravity and solar flares."""

from typing import Annotated, Self

from engine.campaign.pickers import on_table
from engine.core.commands import Command, Prominence
from engine.core.events import PublicEvent, SeenEvent, UnitEvent, Weight
from engine.core.fields import pick
from engine.core.questions import Die, Option
from engine.core.rules import rule
from engine.core.sentences import count, link
from engine.core.state import State
from engine.core.table import Table
from engine.full_thrust.babylon.features import (
    DEBRIS,
    HAZARDS,
    RULE_OF,
    TERRAIN_ON,
    Feature,
    Terrain,
    crossed_by,
    features,
    speed_of,
)
from engine.full_thrust.babylon.options import battle_with, battles_with
from engine.full_thrust.house.karma import roll, roll_one
from engine.full_thrust.hull.damage import Hit, Piercing, strike
from engine.full_thrust.hull.thresholds import knock_out
from engine.full_thrust.ruler import helm_of
from engine.full_thrust.ships.sheets import FIRE_CONTROL, Movement, sheet_at, sheet_of
from engine.full_thrust.turn.logbooks import Logbook, turn_of
from engine.full_thrust.weapons.beams import Scoring, screen_level
from engine.full_thrust.weapons.fire import CONDITIONS
from engine.full_thrust.weapons.volleys import Volley
from engine.geometry.plane import CIRCLE, CLOCK_POINT, between, nearest, on_clock
from engine.model.ids import Id, Kind
from engine.model.seats import Sight, sees
from engine.model.units import Unit

CLOUD = rule(
    "b5.terrain.cloud",
    "Gas and dust clouds",
    """A ship that crosses a cloud faster than 12 takes one beam die. Armour helps, and screens do
    not. Fire into, out of or through a cloud needs 4 or more to lock on, and the target has one
    more level of
    screens.""",
    house=(
        "This is More Thrust's rule. At a real table a ship counts as in a cloud for the turn in "
        "which it is recorded as crossing one."
    ),
)
GRAVITY = rule(
    "b5.terrain.gravity",
    "Gravity wells",
    """A body has nested zones with strengths of 1, 2 and 4, and a sun one of 8. Only the innermost
    that a ship's move touches counts. If the body is then ahead, the ship speeds up by the
    strength, and if astern it slows by as much. If it is abeam the ship gains half, and turns
    toward it by as many points as
    the strength.""",
    house="""This is Project Continuum's rule. Ahead and astern are the fore and aft arcs of the
    ship's course. Half of an odd strength is rounded down, and a ship turns no further than to
    point at the body. A station keeps its orbit.""",
)
FLARE = rule(
    "b5.terrain.flare",
    "Solar flares",
    """Each fire control and sensor rolls a die and adds its ship's screens. It survives on 4 or
    more.""",
    house="This is More Thrust's rule.",
)

SAFE_SPEED, LOCKS_ON, SURVIVES_ON = 12, 4, 4
SIDES = [Option(side, side.capitalize()) for side in ("ahead", "astern", "port", "starboard")]
RULE_OF.update({Terrain.CLOUD: CLOUD, Terrain.GRAVITY_ZONE: GRAVITY})


class Crossed(UnitEvent, tag="b5.crossed/1"):
    feature: Id
    speed: int

    def says(self) -> str:
        return f"{link(self.unit)} crosses {link(self.feature)} at speed {self.speed}."


def _debris(table: Table, ship: Unit, field: Feature) -> None:
    speed = speed_of(table, DEBRIS, ship)
    table.emit(DEBRIS, Crossed(ship.id, field.id, speed))
    dice = [Die(f"debris:{ship.id}:{n}", ship.id) for n in range(speed // 6)]
    faces = roll(table, DEBRIS, "Debris damage", ship.id, dice, low=True)
    strike(table, ship.id, [Hit(sum(faces), Piercing.HULL_ONLY)], collision=True)


class Shrouded(Logbook, tag="b5.shrouded/1"):
    turn: int = 0

    def seen_by(self, sight: Sight, state: State) -> Self | None:
        return self if sees(sight, state.onlookers(self.unit)) else None

    def remarks(self, state: State) -> list[str]:
        return ["In a cloud"] if self.turn == turn_of(state, self.unit) else []


class EnteredCloud(SeenEvent, tag="b5.entered-cloud/1"):
    def evolve(self, state: State) -> None:
        Shrouded.note(state, self.unit, turn=turn_of(state, self.unit))

    def says(self) -> str:
        return f"{link(self.unit)} is in a cloud."


def _cloud(table: Table, ship: Unit, cloud: Feature) -> None:
    speed = speed_of(table, CLOUD, ship)
    table.emit(CLOUD, Crossed(ship.id, cloud.id, speed) if ship.position else EnteredCloud(ship.id))
    if speed > SAFE_SPEED:
        face = roll_one(
            table,
            CLOUD,
            "Cloud damage",
            ship.id,
            f"{ship.name} is too fast, and takes a beam die.",
            low=True,
        )
        strike(table, ship.id, [Hit(Scoring().first(face))])


def _is_clouded(state: State, volley: Volley) -> bool:
    own, other = helm_of(state, volley.ship.id), helm_of(state, volley.target)
    if own and other:
        return bool(
            crossed_by(features(state, volley.ship.battle, Terrain.CLOUD), own.at, other.at)
        )
    turn, ends = turn_of(state, volley.ship.id), (volley.ship.id, volley.target)
    return any(
        each.unit in ends and each.turn == turn
        for each in state.every(Shrouded, volley.ship.battle)
    )


@CONDITIONS.add
def _murk(state: State, volley: Volley) -> None:
    if _is_clouded(state, volley):
        volley.cover += 1
        volley.locks.append((CLOUD, LOCKS_ON))


class Pulled(UnitEvent, tag="b5.pulled/1"):
    feature: Id
    speed: int
    turn: int
    """Clock points to starboard."""

    def evolve(self, state: State) -> None:
        state.mark(self.unit, speed=self.speed)
        if helm := helm_of(state, self.unit):
            is_cinematic = sheet_at(state, self.unit).plan.movement is Movement.CINEMATIC
            facing, course = (
                on_clock(helm.facing + self.turn * is_cinematic),
                (helm.course + self.turn * CLOCK_POINT) % CIRCLE,
            )
            state.change(
                self.unit, position=helm.but(speed=self.speed, facing=facing, course=course)
            )

    def says(self) -> str:
        turn = (
            f", and {count(abs(self.turn), 'point')} to {'starboard' if self.turn > 0 else 'port'}"
            if self.turn
            else ""
        )
        return f"{link(self.feature)} pulls {link(self.unit)} to speed {self.speed}{turn}."


def _gravity(table: Table, ship: Unit, zone: Feature) -> None:
    speed, most_turn = speed_of(table, GRAVITY, ship), zone.strength
    if zone.position and (helm := helm_of(table.state, ship.id)):
        angle = (helm.at.bearing_to(zone.position.at) - helm.course) % CIRCLE
        off_bow = between(angle, 0)
        side = (
            "ahead"
            if off_bow <= CLOCK_POINT
            else "astern"
            if off_bow >= 5 * CLOCK_POINT
            else "starboard"
            if angle == off_bow
            else "port"
        )
        most_turn = min(most_turn, nearest(off_bow, CLOCK_POINT))
    else:
        side = table.choose(
            GRAVITY, "side", ship.id, f"Where is the body, from the course of {ship.name}?", SIDES
        )
    gain = {"ahead": zone.strength, "astern": -zone.strength}.get(side, zone.strength // 2)
    turn = {"port": -most_turn, "starboard": most_turn}.get(side, 0)
    table.emit(GRAVITY, Pulled(ship.id, zone.id, max(speed + gain, 0), turn))


HAZARDS.update({Terrain.DEBRIS: _debris, Terrain.CLOUD: _cloud, Terrain.GRAVITY_ZONE: _gravity})


class Flared(PublicEvent, tag="b5.flared/1"):
    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return "A solar flare sweeps the table."


class Flare(Command, tag="b5.flare/1"):
    """Every ship on the table rolls for each of its fire controls and sensors."""

    title = "Solar flare"
    prominence = Prominence.RARE
    rolls = True

    battle: Annotated[Id, pick("Battle", Kind.BATTLE, battles_with(TERRAIN_ON))]

    def decide(self, table: Table) -> None:
        battle = battle_with(table.state, self.battle, TERRAIN_ON)
        table.emit(FLARE, Flared())
        for ship in (unit for unit in on_table(table.state, battle) if not unit.craft):
            sheet = sheet_of(ship)
            exposed, needs = (
                [*sheet.working(FIRE_CONTROL), *sheet.working("sensors")],
                SURVIVES_ON - screen_level(sheet),
            )
            dice = [
                Die(f"flare:{ship.id}:{each.number}", ship.id, each.title, needs)
                for each in exposed
            ]
            for system, face in zip(
                exposed, roll(table, FLARE, "Flare", ship.id, dice), strict=True
            ):
                if face < needs:
                    knock_out(table, FLARE, ship.id, system)

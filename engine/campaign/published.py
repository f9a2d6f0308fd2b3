"""The state as scripts see it. Its keys are a promise, whatever becomes of the structs inside."""

from typing import Any

from engine.core.rules import RULES
from engine.core.state import State
from engine.model.battles import Battle
from engine.model.people import Person
from engine.model.units import Design, Unit

Json = dict[str, Any]


def publish(state: State) -> Json:
    campaign = state.campaign
    return {
        "name": campaign.name,
        "public": campaign.public,
        "closed_books": campaign.closed_books,
        "day": campaign.day,
        "date": campaign.date(campaign.day).isoformat(),
        "turn": campaign.turn,
        "settings": campaign.settings,
        "seats": [_take(seat, "id name role faction blind ended") for seat in state.seats.values()],
        "factions": [_take(faction, "id name colour") for faction in state.factions.values()],
        "designs": [_design(design) for design in state.designs.values()],
        "units": [_unit(unit) for unit in state.units.values()],
        "people": [_person(person) for person in state.people.values()],
        "battles": [_battle(battle) for battle in state.battles.values()],
        "questions": [
            {"play": id, "battle": play.battle, "question": play.question}
            for id, play in state.waiting.items()
        ],
    }


def publish_rules() -> list[Json]:
    return [
        _take(rule, "id title text house unconfirmed")
        | {"settings": [_take(setting, "id title default") for setting in rule.settings]}
        for rule in sorted(RULES.values(), key=lambda rule: rule.id)
    ]


def _take(thing: object, names: str) -> Json:
    return {name: getattr(thing, name) for name in names.split()}


def _design(design: Design) -> Json:
    return _take(design, "id name type kind faction tank points")


def _unit(unit: Unit) -> Json:
    known = _take(unit, "id name kind faction class_name status design fuel tank carrier battle")
    craft = _take(unit.craft, "size ready damaged") if unit.craft else None
    figures = unit.sheet.figures() if unit.sheet else {}
    return known | {"kills": unit.kills, "craft": craft} | figures


def _person(person: Person) -> Json:
    wound = _take(person.wound, "grade back_on_day") if person.wound else None
    known = _take(person, "id name callsign rank faction unit status captor sorties kills ace")
    return known | {"role": person.post, "wound": wound}


def _battle(battle: Battle) -> Json:
    return _take(battle, "id name family day turn factions units withdrawn closed holder")

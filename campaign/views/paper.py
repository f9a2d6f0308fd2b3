"""Pages to print: record sheets for the table, and the chronicle."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from campaign.reading import Reader
from campaign.views.access import campaign_page, page
from campaign.views.story import chapters_of, charts_of, standings_of, top_scorers, write_ups
from engine.core.state import State
from engine.model.battles import Battle
from engine.model.people import Person, Post, Standing
from engine.model.seats import Faction
from engine.model.units import Unit

TURNS_ON_A_SHEET = 10


@dataclass
class Record:
    unit: Unit
    people: list[Person]
    squadrons: list["Record"]


@campaign_page
def sheets(request: HttpRequest, reader: Reader) -> HttpResponse:
    """For a `battle`, a `faction`, one side of a battle, or with neither for everyone."""
    state, asked = reader.state, request.GET
    battle = state.battle(asked["battle"]) if asked.get("battle") else None
    factions = [state.faction(asked["faction"])] if asked.get("faction") else None
    sides = [
        (faction, records)
        for faction in factions or state.factions.values()
        if (records := _records(state, faction, battle))
    ]
    first = battle.turn if battle and not battle.closed else 1
    turns = range(first, first + TURNS_ON_A_SHEET)
    return page(request, reader, "paper/sheets.html", battle=battle, sides=sides, turns=turns)


def _records(state: State, faction: Faction, battle: Battle | None) -> list[Record]:
    """Each squadron goes on its carrier's sheet, and comes to a battle with it."""
    own = {
        unit.id: Record(unit, sorted(state.aboard(unit.id), key=_seniority), [])
        for unit in state.units.values()
        if unit.faction == faction.id and unit.sheet and unit.in_service
        if not battle or unit.id in battle.units or unit.carrier in battle.units
    }
    records: list[Record] = []
    for record in own.values():
        if (craft := record.unit.craft) and not (craft.ready or craft.damaged or record.people):
            continue
        carrier = own.get(record.unit.carrier or "") if craft else None
        (carrier.squadrons if carrier else records).append(record)
    return sorted(records, key=lambda record: bool(record.unit.craft))


def _seniority(person: Person) -> bool:
    return person.post is not Post.CAPTAIN


@campaign_page
def chronicle(request: HttpRequest, reader: Reader) -> HttpResponse:
    state = reader.state
    chapters = chapters_of(state, reader.standing_lines().filter(newsworthy=True))
    dead = state.people_who_are(Standing.DEAD)
    return page(
        request,
        reader,
        "paper/chronicle.html",
        chapters=chapters,
        write_ups=write_ups(reader, reader.standing_lines()),
        charts=charts_of(reader),
        standings=standings_of(state),
        aces=top_scorers(state),
        dead=sorted(dead, key=lambda each: each.since.day if each.since else 0),
        lost=[unit for unit in state.units.values() if unit.is_lost],
    )

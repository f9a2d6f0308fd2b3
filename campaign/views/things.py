"""The page of one faction, design, unit, person or battle."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.links import page_url
from campaign.models import Line
from campaign.reading import Reader
from campaign.views.access import campaign_page, page
from campaign.views.battle import battle_page
from campaign.views.errors import problem_page
from campaign.views.overview import strength_of
from campaign.views.paging import stretch
from engine.campaign.units import carried_by
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.people import Person
from engine.model.seats import Faction, Seat
from engine.model.units import Design, Unit


@campaign_page
def thing(request: HttpRequest, reader: Reader, id: Id) -> HttpResponse:
    state = reader.state
    match found := state.find(id):
        case Battle():
            return battle_page(request, reader, found)
        case Unit():
            return page(
                request,
                reader,
                "unit.html",
                unit=found,
                people=state.aboard(id),
                squadrons=carried_by(state, id),
                battles=[battle for battle in state.battles.values() if id in battle.units],
                stretch=stretch(request, _record(reader, id)),
            )
        case Person():
            career = stretch(request, _record(reader, id), from_start=True)
            return page(request, reader, "person.html", person=found, stretch=career)
        case Design():
            built = [unit for unit in state.units.values() if unit.design == id]
            sheet = found.blueprint.new_sheet()
            model = Unit("", found.name, found.kind, found.faction, found.type, sheet=sheet)
            model = model.but(tank=found.tank, fuel=found.tank)
            return page(request, reader, "design.html", design=found, built=built, model=model)
        case Faction():
            return page(
                request,
                reader,
                "faction.html",
                faction=found,
                strength=strength_of(state, found),
                designs=[design for design in state.designs.values() if design.faction == id],
                units=[unit for unit in state.units.values() if unit.faction == id],
                seats=[
                    each for each in state.seats.values() if each.faction == id and not each.ended
                ],
            )
        case Seat():
            return redirect(page_url(reader, "table"))
    when = f" at entry {reader.last}" if reader.moment else ""
    return problem_page(request, 404, f"There is no such thing in this campaign{when}.", reader)


def _record(reader: Reader, id: Id) -> QuerySet[Line]:
    return reader.lines().filter(mention__campaign=reader.campaign, mention__subject=id)

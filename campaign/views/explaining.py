"""Why a figure is what it is, and how two moments differ."""

import datetime
import re
from functools import reduce
from operator import or_

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaign.reading import Moment, Reader
from campaign.reading.comparing import differences
from campaign.reading.moments import end_of_day
from campaign.views.access import campaign_page, next_url, number_in, page
from campaign.views.paging import stretch
from engine.core.refusals import Invalid
from engine.core.sentences import names
from engine.core.telling import Told
from engine.model.ids import Id

# For each figure: its title, and the types of event that change it.
FIGURES = {
    "hull": ("Hull", "ft.hull-lost ft.hull-repaired unit.built unit.refitted"),
    "armour": (
        "Armour",
        "ft.armour-lost ft.armour-regrew ft.armour-replaced unit.built unit.refitted",
    ),
    "systems": ("Systems", "ft.system-failed ft.system-mended"),
    "superstructure": ("Superstructure", "starbane.structure-hit unit.built unit.refitted"),
    "power": ("Power", "starbane.engine-hit starbane.reactors-lost unit.built unit.refitted"),
    "fuel": (
        "Fuel",
        "fuel.tank-fitted fuel.burned fuel.transferred unit.stocked unit.built unit.refitted",
    ),
    "crew": (
        "Crew",
        "ft.crew-lost ft.crew-made-up crew.manned crew.hit crew.recovered crew.joined crew.left",
    ),
    "craft": (
        "Craft",
        "squadron.equipped craft.hit craft.recovered craft.left craft.lost-parked craft.repaired "
        "craft.added unit.figures-set",
    ),
    "fate": (
        "Fate",
        "craft.hit person.harmed person.admitted person.treated person.recovered person.rescued "
        "person.captured person.missing person.killed-adrift person.abandoned-ship person.retired "
        "person.standing-set person.time-out-set prisoner.came-home",
    ),
}


@campaign_page
def why(request: HttpRequest, reader: Reader, id: Id, figure: str) -> HttpResponse:
    thing = reader.state.find(id)
    if thing is None or figure not in FIGURES:
        raise Http404
    title, topics = FIGURES[figure][0], FIGURES[figure][1].split()
    system = number_in(request, "number", 0)

    def changes_it(told: Told) -> bool:
        right_system = not system or re.search(rf"#{system}\b", told.text)
        return bool(told.topic in topics and names(told.text, id) and right_system)

    on_topic = reduce(or_, (Q(words__contains=f"<{topic}>") for topic in topics))
    shown = stretch(request, reader.mentioning(reader.lines(), id).filter(on_topic))
    shown.lines = [line for line in shown.lines if any(map(changes_it, line.told))]
    title = f"System #{system}" if system else title
    return page(request, reader, "why.html", thing=thing, title=title, stretch=shown)


@campaign_page
def compare(request: HttpRequest, reader: Reader) -> HttpResponse:
    as_known = request.GET.get("as") == "known"
    last_advance = end_of_day(reader, reader.state.campaign.day - 1)
    first, second = number_in(request, "from", last_advance), number_in(request, "to", reader.head)
    before, after = (reader.at(Moment(seq, as_known)).state for seq in (first, second))
    return page(
        request,
        reader,
        "compare.html",
        differences=differences(before, after),
        first=first,
        second=second,
        days=(before.campaign.day, after.campaign.day),
    )


@campaign_page
def on_date(request: HttpRequest, reader: Reader) -> HttpResponse:
    campaign = reader.state.campaign
    try:
        date = datetime.date.fromisoformat(
            request.GET.get("date") or str(campaign.date(campaign.day))
        )
    except ValueError:
        raise Invalid("That is not a date.") from None
    moment = Moment(
        end_of_day(reader, (date - campaign.starts).days), request.GET.get("as") == "known"
    )
    return redirect(f"{next_url(request, reader).partition('?')[0]}?{moment.query}")

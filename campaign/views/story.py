"""The campaign as a story: its chronicle, each battle's account, and each turn's digests."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse

from campaign.models import Line
from campaign.reading import Moment, Reader
from campaign.reading import digests as digesting
from campaign.screens import SCREENS
from campaign.views.access import campaign_page, page
from campaign.views.paging import stretch
from engine.campaign.combat.filing import WrittenUp
from engine.core.entries import Play
from engine.core.events import Weight
from engine.core.sentences import mentions
from engine.core.state import State
from engine.core.telling import Told
from engine.model.battles import Battle
from engine.model.ids import Id, Kind
from engine.model.people import Person
from engine.model.seats import Faction

MEASURES = {
    "points": "Fleet strength, in points",
    "ships": "Ships",
    "casualties": "Dead",
    "fuel": "Fuel in tanks",
}
LOSSES = {"unit.destroyed", "unit.disposed", "unit.stranded", "craft.left", "crew.hit", "crew.left"}


@dataclass
class Chapter:
    """A battle, or the news of one day between battles."""

    day: int
    battle: Battle | None
    news: list[Told]


@campaign_page
def chronicle(request: HttpRequest, reader: Reader) -> HttpResponse:
    page_of_news = stretch(
        request, reader.standing_lines().filter(newsworthy=True), from_start=True, size=200
    )
    return page(
        request,
        reader,
        "story.html",
        chapters=chapters_of(reader.state, page_of_news.lines),
        stretch=page_of_news,
        charts=charts_of(reader),
        aces=top_scorers(reader.state),
        standings=standings_of(reader.state),
    )


def chapters_of(state: State, lines: Iterable[Line]) -> list[Chapter]:
    chapters: dict[object, Chapter] = {}
    for line in lines:
        battle = state.battles.get(line.battle)
        chapter = chapters.setdefault(
            battle.id if battle else line.day, Chapter(line.day, battle, [])
        )
        chapter.news += [each for each in line.told if each.weight == Weight.NEWS]
    return list(chapters.values())


def charts_of(reader: Reader) -> list[tuple[str, list[tuple[int, dict[Id, int]]]]]:
    state = reader.state
    tallies = reader.tallies()
    measures = MEASURES | {id: resource.name for id, resource in state.resources.items()}
    return [
        (title, [(day, figures.get(key, {})) for day, figures in tallies])
        for key, title in measures.items()
        if len(tallies) > 1 and tallies[-1][1].get(key)
        if any(any(figures.get(key, {}).values()) for _, figures in tallies)
    ]


def top_scorers(state: State) -> list[Person]:
    scorers = (each for each in state.people.values() if each.kills)
    return sorted(scorers, key=lambda each: -each.kills)[:10]


def standings_of(state: State) -> list[tuple[Faction, int, int, int]]:
    """Each faction's battles fought, fields held and score, the best first."""
    closed = [battle for battle in state.battles.values() if battle.closed]
    standings = [
        (
            faction,
            sum(faction.id in battle.sides for battle in closed),
            sum(battle.holder == faction.id for battle in closed),
            sum(battle.scores.get(faction.id, 0) for battle in closed),
        )
        for faction in state.factions.values()
    ]
    return sorted(standings, key=lambda row: (-row[3], -row[2]))


def account(request: HttpRequest, reader: Reader, battle: Battle) -> HttpResponse:
    """A battle put together from its events."""
    screens = SCREENS[battle.family]
    notable = {"battle.withdrew", *screens.turning_points}
    turning_points: dict[int, list[Told]] = {}
    losses: list[Told] = []
    fates: dict[Id, list[Told]] = {}
    at_the_end: State | None = None
    for line in reader.standing_lines().filter(battle=battle.id):
        ends_it = any(each.topic == "battle.closed" for each in line.told)
        if ends_it:
            at_the_end = _state_after(reader, line)
        attacks: dict[Id, list[Told]] = {}
        for each in line.told:
            if each.topic in screens.attacks:
                attacks |= {id: [each] for id in mentions(each.text)[1:]}
            if each.topic in LOSSES:
                losses.append(each)
            if _tells_a_fate(each):
                fates.setdefault(mentions(each.text)[0], []).append(each)
            elif not ends_it and (each.weight == Weight.NEWS or each.topic in notable):
                moments = turning_points.setdefault(line.turn or 1, [])
                if each.topic == "unit.destroyed":
                    moments += attacks.get(mentions(each.text)[0], [])
                moments.append(each)
    return page(
        request,
        reader,
        "battle/record.html",
        battle=battle,
        sides=[
            (
                faction,
                list(map((at_the_end or reader.state).unit, units)),
                battle.scores.get(faction),
            )
            for faction, units in battle.sides.items()
        ],
        sees_all=all(battle.sides.values()),
        shows_sheets=bool(at_the_end),
        turning_points=turning_points.items(),
        losses=losses,
        fates=fates.values(),
        lost={mentions(each.text)[0] for each in losses if each.topic == "unit.destroyed"},
        write_ups=write_ups(reader, reader.mentioning(reader.standing_lines(), battle.id)),
        stretch=stretch(request, reader.lines().filter(battle=battle.id), from_start=True),
    )


def _state_after(reader: Reader, line: Line) -> State | None:
    """There is no moment for an inserted entry, nor for only some of the corrections."""
    if line.address != str(line.anchor) or (reader.moment and reader.moment.as_known):
        return None
    return reader.at(Moment(line.anchor)).state


def _tells_a_fate(told: Told) -> bool:
    about_someone = any(id.startswith(Kind.PERSON) for id in mentions(told.text))
    return about_someone and (told.weight == Weight.NEWS or told.topic == "person.harmed")


def write_ups(reader: Reader, among: QuerySet[Line]) -> list[WrittenUp]:
    """Each seat's latest of each battle."""
    plays = reader.plays_of(list(among.filter(words__contains="[campaign.story]")))
    events = (event for play in plays for event in play.events if isinstance(event, WrittenUp))
    return list({(event.battle, event.seat): event for event in events}.values())


@campaign_page
def digests(request: HttpRequest, reader: Reader, seq: int) -> HttpResponse:
    then, play = advance_at(reader, seq)
    return page(
        request,
        reader,
        "digests.html",
        digests=digesting.digests(then, play),
        day=play.day,
        seq=seq,
    )


def advance_at(reader: Reader, seq: int) -> tuple[Reader, Play]:
    """An entry that moved the calendar, and the campaign as it was known just after it."""
    seen = reader.entry(seq)
    play = seen.entry.play if seen else None
    if (
        not play
        or play.question
        or not any(each.rule == "campaign.calendar" for each in play.events)
    ):
        raise Http404
    return reader.at(Moment(seq, as_known=True)), play

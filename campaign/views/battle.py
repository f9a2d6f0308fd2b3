"""The game-night screen while a battle is open, and its record once it is closed."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from campaign.links import thing_url
from campaign.menus import Items, menu_items
from campaign.reading import Reader
from campaign.screens import SCREENS
from campaign.views.access import page
from campaign.views.paging import latest
from campaign.views.replay import chart_of, last_round, outcome_of, replay_page
from campaign.views.story import account
from campaign.views.undoing import undo_bar
from engine.campaign.personnel.pilots import fates_owed, flying
from engine.campaign.plotted.turns import awaited
from engine.core.commands import may_act_on
from engine.model.battles import Battle
from engine.model.ids import Id
from engine.model.people import Person
from engine.model.units import Unit

RECENT_LINES, RECENT_PLOTTED = 12, 5


@dataclass(frozen=True)
class Row:
    """All that a unit's part of the screen is drawn from."""

    unit: Unit
    side: Id
    pilots: list[Person]
    out: str
    """Why it is out of the fight, if it is."""
    remark: str
    mine: bool
    has_controls: bool
    menu: Items
    here: str


def battle_page(request: HttpRequest, reader: Reader, battle: Battle) -> HttpResponse:
    if request.GET.get("since") == str(reader.head):
        return HttpResponse(status=204)
    if "replay" in request.GET:
        return replay_page(request, reader, battle)
    lines, screens = reader.lines().filter(battle=battle.id), SCREENS[battle.family]
    if battle.closed or "after" in request.GET or "before" in request.GET:
        return account(request, reader, battle)
    recent = latest(lines, RECENT_PLOTTED if battle.plotted else RECENT_LINES)
    played = last_round(reader, battle)
    return page(
        request,
        reader,
        "battle/table.html",
        battle=battle,
        rows=_rows(reader, battle),
        opened=request.GET.get("open"),
        questions=[play for play in reader.state.waiting.values() if play.battle == battle.id],
        chart=chart_of(reader.state, battle, played),
        played=played,
        outcome=outcome_of(battle, played),
        late=awaited(battle),
        not_in_heading=" ".join((*screens.controls, "battle.next-turn", "battle.plot")),
        panel=screens.panel,
        **screens.panel_context(reader, battle),
        fates=len(fates_owed(battle)),
        takes_part=reader.actor and may_act_on(battle.id, reader.actor, reader.state),
        recent=recent[::-1],
        # Orders are changed on their own page, and a round is not a player's to undo.
        **undo_bar(reader, battle.id, recent, for_players=not battle.plotted),
    )


def _row(reader: Reader, battle: Battle, side: Id, unit: Unit) -> Row:
    state, screens = reader.state, SCREENS[battle.family]
    pilots = flying(state, unit) if unit.cockpits else []
    out = ""
    if not unit.in_service:
        out = unit.status
    elif unit.craft and not pilots:
        out = "all down"
    elif unit.id in battle.withdrawn:
        out = "left the table"
    mine = bool(reader.actor and may_act_on(unit.id, reader.actor, state))
    here = thing_url(reader, battle.id, open=unit.id)
    return Row(
        unit=unit,
        side=side,
        pilots=pilots,
        out=out,
        remark="" if out else screens.remark(state, unit),
        mine=mine,
        has_controls=bool(mine and unit.sheet and unit.in_service and not battle.plotted),
        menu=menu_items(reader, unit.id, here, (*screens.controls, "unit.rename", "unit.adjust")),
        here=here,
    )


def _rows(reader: Reader, battle: Battle) -> list[Row]:
    units, sides = reader.state.units, battle.sides.items()
    rows = [_row(reader, battle, side, units[id]) for side, ids in sides for id in ids]
    return sorted(
        rows,
        key=lambda row: (
            bool(row.out),
            not row.mine,
            battle.factions.index(row.side),
            bool(row.unit.craft),
        ),
    )

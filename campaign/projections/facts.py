"""Today's fleets, stations, people and fuel, kept for each audience."""

from collections.abc import Iterator
from typing import Any

import msgspec

from campaign.models import Campaign, Fact
from engine.core.state import TABLES, State
from engine.core.view import sights, view
from engine.model.ids import Id
from engine.model.seats import PUBLIC, Seat, Sight

Key = tuple[Sight, str, str]
HEADER = "campaign"


def update(campaign: Campaign, before: State | None, after: State) -> None:
    old, new = dict(_rows(before)) if before else {}, dict(_rows(after))
    for sight, table, key in old.keys() - new.keys():
        Fact.objects.filter(campaign=campaign, sight=sight, table=table, key=key).delete()
    Fact.objects.bulk_create(
        [
            Fact(campaign=campaign, sight=sight, table=table, key=key, text=_encode(value))
            for (sight, table, key), value in new.items()
            if value != old.get((sight, table, key))
        ],
        update_conflicts=True,
        unique_fields=["campaign", "sight", "table", "key"],
        update_fields=["text"],
    )


def load(campaign: Campaign, sight: Sight) -> State:
    rows = Fact.objects.filter(campaign=campaign, sight__in={PUBLIC, sight})
    tables: dict[str, dict[str, msgspec.Raw]] = {name: {} for name in (HEADER, *TABLES)}
    for row_sight, table, key, text in rows.values_list("sight", "table", "key", "text"):
        if row_sight != PUBLIC or key not in tables[table]:
            tables[table][key] = msgspec.Raw(text.encode())
    whole: dict[str, Any] = tables | {HEADER: tables[HEADER][""]}
    return msgspec.json.decode(msgspec.json.encode(whole), type=State)


def live_seat(campaign: Campaign, id: Id | None) -> Seat | None:
    rows = Fact.objects.filter(campaign=campaign, sight=PUBLIC, table="seats", key=id)
    for text in rows.values_list("text", flat=True) if id else ():
        seat = msgspec.json.decode(text, type=Seat)
        return None if seat.ended else seat
    return None


def _rows(state: State) -> Iterator[tuple[Key, object]]:
    public = view(state, PUBLIC)
    yield (PUBLIC, HEADER, ""), public.campaign
    for table in TABLES:
        yield from (((PUBLIC, table, key), value) for key, value in getattr(public, table).items())
    for sight in sights(state):
        seen = view(state, sight)
        for table in TABLES:
            common, own = getattr(public, table), getattr(seen, table)
            if own != common:
                for key, value in own.items():
                    if value != common.get(key):
                        yield (sight, table, key), value


def _encode(value: object) -> str:
    return msgspec.json.encode(value).decode()

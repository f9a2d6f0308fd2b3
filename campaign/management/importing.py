"""Importing from the command line, where a faction is known by its name."""

from typing import Any

from django.db import transaction

from campaign.log import writer
from campaign.management.base import campaign_at, referee_seat
from campaign.projections.projector import project
from campaign.reading import Reader
from engine.campaign.factions import faction_named
from engine.core.clerk import Request
from engine.core.commands import read_command
from engine.core.entries import Entry


@transaction.atomic
def import_for_faction(slug: str, name: str, command: str, payload: dict[str, Any]) -> Entry:
    """Makes the faction if it is new. If the import fails, so does that."""
    campaign = campaign_at(slug)
    seat = referee_seat(campaign)
    while not (faction := faction_named(Reader(campaign, None, host=True).state, name)):
        writer.submit(campaign, Request(seat, read_command("faction.add", {"name": name})))
    request = Request(seat, read_command(command, payload | {"faction": faction.id}))
    entry = writer.submit(campaign, request)
    project(campaign)
    return entry

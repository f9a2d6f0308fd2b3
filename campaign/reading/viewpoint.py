"""Who is looking at a campaign, at which moment, and the state that they see."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

from django.contrib.auth.models import AnonymousUser, User

from campaign import sql
from campaign.log.shelf import DatabaseShelf
from campaign.models import Campaign
from campaign.projections import facts
from campaign.projections.projector import Stalled, project
from engine.campaign.map.whereabouts import MAP_ON
from engine.campaign.published import publish
from engine.core.history import History
from engine.core.menu import Menu
from engine.core.refusals import Invalid
from engine.core.state import State
from engine.core.view import view
from engine.model.ids import Id
from engine.model.seats import ALL_SEEING, PUBLIC, Role, Seat, Sight

_ADDRESS = """SELECT campaign.id, is_demo, seat FROM campaign_campaign AS campaign
    LEFT JOIN campaign_membership ON campaign_id = campaign.id AND user_id = %s WHERE slug = %s"""


class NoAccess(Exception):
    """The campaign is private, or does not exist. A stranger is not told which."""


@dataclass(frozen=True)
class Moment:
    """A point in the past: with later corrections applied, or as it was known then."""

    seq: int
    as_known: bool = False

    @classmethod
    def parse(cls, at: str | None, how: str | None) -> Moment | None:
        if how not in (None, "", "known", "corrected"):
            raise Invalid("“as” is either “known” or “corrected”.", field="as")
        if not at:
            return None
        if not (at.isascii() and at.isdigit() and len(at) < 10):
            raise Invalid(f"“{at}” is not the number of an entry.", field="at")
        return cls(int(at), how == "known")

    @property
    def query(self) -> str:
        return urlencode({"at": self.seq} | ({"as": "known"} if self.as_known else {}))


class Viewpoint:
    def __init__(
        self,
        campaign: Campaign,
        seat: Id | None,
        moment: Moment | None = None,
        *,
        host: bool = False,
    ) -> None:
        """`host` is for the command line, which has the database and so sees everything."""
        self.campaign, self.moment = campaign, moment
        # Catching up here is what lets everyone see their own write at once.
        try:
            self.checkpoint = project(campaign)
        except Stalled:
            if seat or host:
                raise
            raise NoAccess from None
        self.head, self.build = self.checkpoint.seq, self.checkpoint.build
        self.seat = facts.live_seat(campaign, seat)
        if not (self.seat or host or self.checkpoint.public):
            raise NoAccess
        self.sight: Sight = ALL_SEEING if host else self.seat.sight if self.seat else PUBLIC
        if moment and not 1 <= moment.seq <= self.head:
            raise Invalid(f"There is no entry {moment.seq}: the log runs from 1 to {self.head}.")
        self.last = moment.seq if moment else self.head
        self.known = self.last if moment and moment.as_known else self.head

    @classmethod
    def for_user(cls, slug: str, user: User | AnonymousUser, moment: Moment | None = None) -> Self:
        for id, is_demo, seat in sql.rows(_ADDRESS, user.pk or 0, slug):
            found = Campaign.from_db(
                "default", ["id", "slug", "is_demo"], [id, slug, bool(is_demo)]
            )
            return cls(found, seat, moment)
        raise NoAccess

    def caught_up(self) -> Self:
        """The same eyes on the log as it is now, even if what was just written ended the seat."""
        return self.at(None)

    def at(self, moment: Moment | None) -> Self:
        fresh = type(self)(self.campaign, None, moment, host=True)
        fresh.seat, fresh.sight = self.seat, self.sight
        return fresh

    @property
    def actor(self) -> Seat | None:
        """The seat, if it can write. Nobody writes from a page of the past."""
        can_write = self.seat and self.seat.role is not Role.SPECTATOR and not self.moment
        return self.seat if can_write else None

    @property
    def referees(self) -> bool:
        return bool(self.actor and self.actor.is_referee)

    @cached_property
    def state(self) -> State:
        if self.moment:
            shelf = DatabaseShelf(self.campaign)
            past = (
                shelf.state_after(self.last, shelf.hash_at(self.last)).fork()
                if self.known == self.last
                else self._history.state(self.last)
            )
            return facts.in_order(view(past, self.sight))
        return facts.current(self.checkpoint, self.sight)

    @cached_property
    def menu(self) -> Menu:
        return Menu(self.state, self.actor)

    @property
    def first_referee(self) -> Id:
        return next(
            seat.id for seat in self.state.seats.values() if seat.is_referee and not seat.ended
        )

    @property
    def has_map(self) -> bool:
        return MAP_ON.of(self.state)

    def published(self) -> dict[str, Any]:
        return {"seq": self.last} | publish(self.state)

    @property
    def _history(self) -> History:
        return History(DatabaseShelf(self.campaign), self.known)

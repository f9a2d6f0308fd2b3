"""Campaign time, and everything that happens because it passes."""

from typing import Annotated, Any

from msgspec import Meta

from engine.campaign import wounds
from engine.core.commands import Command
from engine.core.events import PublicEvent
from engine.core.fields import Given, carried
from engine.core.refusals import Blocked, Invalid
from engine.core.rules import rule
from engine.core.sentences import count
from engine.core.state import State
from engine.core.table import Table

CALENDAR = rule(
    "campaign.calendar",
    "The calendar",
    """Campaign time is a count of days, shown as a date. The referee moves it on, by a turn or by
    any number of days, and whatever falls due on the way happens on its own day.""",
)
TURN_DAYS = CALENDAR.figure("turn-days", 7, "Days in a campaign turn", least=1, most=366)
LAST_DAY = 360_000


class DaysPassed(PublicEvent, tag="calendar.days-passed/1"):
    days: int

    def evolve(self, state: State) -> None:
        state.campaign = state.campaign.but(day=state.campaign.day + self.days)

    def says(self) -> str:
        return f"{count(self.days, 'day passes', 'days pass')}."


class CampaignTurnBegan(PublicEvent, tag="calendar.turn-began/1"):
    turn: int

    def evolve(self, state: State) -> None:
        state.campaign = state.campaign.but(turn=self.turn, turn_began=state.campaign.day)

    def says(self) -> str:
        return f"Campaign turn {self.turn} begins."


def next_turn_day(state: State) -> int:
    return max(state.campaign.turn_began + TURN_DAYS.of(state), state.campaign.day + 1)


class Advance(Command, tag="calendar.advance/1"):
    """Move the calendar on. The injured return to duty on their dates."""

    title = "Advance the calendar"
    moves_calendar = True

    days: Annotated[int, Meta(ge=1, le=366)] | None = None
    from_day: Annotated[int | None, carried("The day that you mean to advance from")] = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        return {"days": next_turn_day(state) - state.campaign.day, "from_day": state.campaign.day}

    def decide(self, table: Table) -> None:
        state = table.state
        if self.from_day not in (None, state.campaign.day):
            raise Blocked("The calendar has been moved since you opened this page.")
        end = state.campaign.day + self.days if self.days else next_turn_day(state)
        if end > LAST_DAY:
            raise Invalid(f"The calendar ends after {LAST_DAY} days.", field="days")
        while (today := state.campaign.day) < end:
            turn_day = next_turn_day(state)
            due = (day for day, _ in wounds.return_dates(state))
            stop = max(min(end, turn_day, *due), today + 1)
            table.emit(CALENDAR, DaysPassed(stop - today))
            wounds.discharge(table)
            if stop == turn_day:
                table.emit(CALENDAR, CampaignTurnBegan(state.campaign.turn + 1))

"""The referee's word: setting a tracked value outright, with a reason."""

from engine.core.events import Event
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.model.ids import Id
from engine.model.seats import Audience

ADJUSTMENT = rule(
    "campaign.adjustment",
    "Adjustments",
    """A referee can set what is on a sheet outright: to start in the middle of a campaign, to apply
    a club's own rule, or to put a mistake right from today. It takes a reason, which is logged, and
    causes no checks or rolls.""",
)


class Adjusted(Event, tag="referee.adjusted/1"):
    about: Id
    reason: str

    def witnesses(self, state: State) -> Audience:
        return state.confidants(self.about)

    def says(self) -> str:
        return f"The referee adjusts {link(self.about)}. Reason: {self.reason}"

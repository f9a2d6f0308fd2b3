"""A career off the battlefield: rank, awards, changing sides and retirement."""

from typing import Annotated, Any

from msgspec import Meta

from engine.campaign.personnel.people import at_liberty, everyone
from engine.campaign.personnel.wounds import set_standing
from engine.campaign.pickers import PersonId, factions
from engine.core.commands import Command, Prominence
from engine.core.events import PersonEvent, Weight
from engine.core.fields import Given, Name, ShortText, pick, prose
from engine.core.refusals import Invalid
from engine.core.rules import rule
from engine.core.sentences import link
from engine.core.state import State
from engine.core.table import Table
from engine.model.ids import Id, Kind
from engine.model.people import Person, Post, Standing
from engine.model.seats import Audience, Role

SERVICE = rule(
    "campaign.service",
    "Service records",
    """A faction names its own ranks and awards, and they change no roll. An award can be given to
    anyone, the dead included. People who retire keep their record. The referee can move someone to
    another faction.""",
)


class Ranked(PersonEvent, tag="person.ranked/1"):
    rank: str
    post: Post

    def evolve(self, state: State) -> None:
        state.change(self.person, rank=self.rank, post=self.post)

    def says(self) -> str:
        rank = f", with the rank of {self.rank}" if self.rank else ""
        return f"{link(self.person)} now serves as {self.post}{rank}."


class Awarded(PersonEvent, tag="person.awarded/1"):
    award: str
    citation: str = ""

    def evolve(self, state: State) -> None:
        state.change(self.person, awards=(*state.people[self.person].awards, self.award))

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        citation = f": “{self.citation}”" if self.citation else "."
        return f"{link(self.person)} is awarded the {self.award}{citation}"


class Retired(PersonEvent, tag="person.retired/1"):
    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.RETIRED)

    def says(self) -> str:
        return f"{link(self.person)} retires."


class ChangedSides(PersonEvent, tag="person.changed-sides/1"):
    old: Id
    new: Id

    def evolve(self, state: State) -> None:
        set_standing(state, self.person, Standing.PRESENT)
        state.change(self.person, faction=self.new, unit=None)

    def witnesses(self, state: State) -> Audience:
        return (self.old, self.new) if state.campaign.closed_books else None

    def weight(self) -> Weight:
        return Weight.NEWS

    def says(self) -> str:
        return f"{link(self.person)} goes over from {link(self.old)} to {link(self.new)}."


class Promote(Command, tag="person.promote/1"):
    """Change someone's rank or role."""

    title = "Rank and role"
    role = Role.PLAYER

    person: PersonId
    rank: ShortText = ""
    post: Annotated[Post | None, Meta(title="Role")] = None

    @classmethod
    def suggest(cls, state: State, given: Given) -> dict[str, Any]:
        person = state.person(given["person"])
        return {"rank": person.rank, "post": person.post}

    def decide(self, table: Table) -> None:
        person = at_liberty(table.state, self.person)
        post = self.post or person.post
        if post is not Post.PILOT and person.unit and table.state.units[person.unit].craft:
            raise Invalid(f"Assign {person.name} out of the squadron first.", field="post")
        if (self.rank, post) != (person.rank, person.post):
            table.emit(SERVICE, Ranked(person.id, self.rank, post))


class Award(Command, tag="person.award/1"):
    """Give someone a medal or a mention."""

    title = "Award"
    role = Role.PLAYER

    person: Annotated[Id, pick("Person", Kind.PERSON, everyone)]
    award: Name
    citation: Annotated[str, prose("Citation", most=500)] = ""

    def scene(self, state: State) -> None:
        return None

    def decide(self, table: Table) -> None:
        table.emit(SERVICE, Awarded(table.state.person(self.person).id, self.award, self.citation))


class Retire(Command, tag="person.retire/1"):
    """Take someone off the strength. Their record stays."""

    title = "Retire"
    prominence = Prominence.RARE
    role = Role.PLAYER

    person: PersonId

    def decide(self, table: Table) -> None:
        table.emit(SERVICE, Retired(at_liberty(table.state, self.person).id))


def living(state: State, given: Given) -> list[Person]:
    return state.people_who_are(Standing.PRESENT, Standing.CAPTURED)


class Transfer(Command, tag="person.transfer/1"):
    """Move someone, or a prisoner who turns, to another faction's reserve."""

    title = "Change sides"
    prominence = Prominence.RARE

    person: Annotated[Id, pick("Person", Kind.PERSON, living)]
    to: Annotated[Id, pick("To", Kind.FACTION, factions)]

    def decide(self, table: Table) -> None:
        person = at_liberty(table.state, self.person, Standing.CAPTURED)
        if table.state.faction(self.to).id != person.faction:
            table.emit(SERVICE, ChangedSides(person.id, person.faction, self.to))

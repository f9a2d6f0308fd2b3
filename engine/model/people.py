"""Named people. Where someone is and how hurt they are vary apart: a prisoner can be wounded."""

from enum import IntEnum, StrEnum

from engine.model.ids import Id
from engine.model.values import Value


class Post(StrEnum):
    PILOT = "pilot"
    CAPTAIN = "captain"
    OFFICER = "officer"
    TELEPATH = "telepath"


class Standing(StrEnum):
    PRESENT = "present"
    HIT = "hit"
    """Shot down, with the fate roll still to make."""
    ADRIFT = "adrift"
    MISSING = "missing"
    CAPTURED = "captured"
    DEAD = "dead"
    RETIRED = "retired"


class Grade(IntEnum):
    SCRATCHED = 1
    SHAKEN = 2
    HURT = 3
    CRITICAL = 4
    KILLED = 5
    LOST = 6


class Wound(Value):
    grade: Grade
    back_on_day: int | None = None
    """Unknown until a doctor has seen them, after the battle."""


class Milestone(Value):
    """When and where someone's standing last changed."""

    day: int
    battle: Id | None = None
    unit: Id | None = None


class Person(Value):
    id: Id
    name: str
    faction: Id
    post: Post = Post.PILOT
    callsign: str = ""
    rank: str = ""
    unit: Id | None = None
    standing: Standing = Standing.PRESENT
    since: Milestone | None = None
    wound: Wound | None = None
    battle: Id | None = None
    captor: Id | None = None
    sorties: int = 0
    kills: int = 0
    ace: bool = False
    awards: tuple[str, ...] = ()

    @property
    def status(self) -> str:
        if self.standing is not Standing.PRESENT:
            return self.standing.value
        return "injured" if self.wound else "fit"

    @property
    def fit(self) -> bool:
        return self.standing is Standing.PRESENT and self.wound is None

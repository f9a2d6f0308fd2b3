from engine.model.ids import Id
from engine.model.seats import Audience
from engine.model.values import Value


class Note(Value):
    """A dispute or a ruling, pinned to an entry."""

    id: Id
    name: str
    entry: str
    seat: Id
    text: str
    is_ruling: bool = False
    audience: Audience = None

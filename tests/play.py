"""A campaign held in memory and driven through the same commands that users send."""

from itertools import count

from engine.campaign.founding import Found
from engine.core import codec
from engine.core.clerk import FOUNDER, Clerk, Request
from engine.core.commands import read_command
from engine.core.dice import read_dice
from engine.core.history import History, ListShelf
from engine.core.questions import Reply
from engine.core.sentences import plain
from engine.core.state import State

ALL_ROUND = ["F", "FS", "AS", "A", "AP", "FP"]
FORE = ["FP", "F", "FS"]


def system(kind, rating=0, **more):
    label = f"{kind.capitalize()} {rating}" if rating else kind.capitalize()
    return {"kind": kind, "label": label, "rating": rating, **more}


def beam(rating, arcs=FORE):
    return system("beam", rating, arcs=arcs)


class Game:
    """Fields take a thing's name wherever a command wants its id."""

    def __init__(self, preset="full-thrust"):
        self.links, self.log, self.cups, self.state = [], [], {}, State()
        self._secrets = (str(n).encode() for n in count())
        self.enter(Request(FOUNDER, Found("Test", preset)))
        self.do("faction.add", name="Blue")
        self.do("faction.add", name="Red")

    @property
    def history(self):
        return History(ListShelf(self.log), len(self.log))

    def clerk(self):
        cups = {scope: type(cup)(cup.secret, cup.counter) for scope, cup in self.cups.items()}
        return Clerk(self.history, self.state, cups, self._secrets.__next__, "2200-01-01T00:00:00Z")

    def enter(self, request):
        clerk = self.clerk()
        entry = clerk.enter(request)
        for written in clerk.written:
            link = codec.forge(
                written, self.links[-1].hash if self.links else codec.GENESIS, "0" * 32
            )
            assert codec.decode(link.text) == written
            self.links.append(link)
            self.log.append(written)
        self.state, self.cups = clerk.state, clerk.cups
        for play in entry.plays():
            assert all(event.rule and event.says() for event in play.events)
        return entry

    def request(
        self, name, /, *, who=None, dice="", roll=False, answers=None, overrule="", **fields
    ):
        fields = {key: self._ids(key, value) for key, value in fields.items()}
        said = {key: str(value) for key, value in (answers or {}).items()}
        seat = self[who].id if who else FOUNDER
        return Request(
            seat, read_command(name, fields), Reply(read_dice(dice), roll, said, overrule)
        )

    def do(self, name, /, **fields):
        return self.enter(self.request(name, **fields))

    def _ids(self, key, value):
        if isinstance(value, list):
            return [self._ids(key, item) for item in value]
        if isinstance(value, dict):
            return {inner: self._ids(inner, item) for inner, item in value.items()}
        named = self._find(value) if key not in ("name", "names", "label", "text") else None
        return named.id if named else value

    def _find(self, name):
        state = self.state
        tables = [getattr(state, table) for table in state.__struct_fields__[1:]]
        things = (thing for table in tables for thing in table.values())
        found = [thing for thing in things if name and getattr(thing, "name", None) == name]
        return max(found, key=lambda thing: thing.id[0] == "u", default=None)

    def __getitem__(self, name):
        return self._find(name) or self.state.find(name) or {}[name]

    def ship(self, name, faction="Blue", **design):
        """Commissions one ship. By default: #1 beam 3, #2 drive 6, #3 fire control."""
        systems = [beam(3), system("drive", 6), system("fire-control")]
        spec = {"name": name, "mass": 40, "hull": 12, "systems": systems} | design
        self.do("ft.import", faction=faction, designs=[spec])
        return self[name]

    def squadron(self, name, faction="Blue", **fields):
        self.do("ft.squadron", faction=faction, name=name, **fields)
        return [person.id for person in self.state.aboard(self[name].id)]

    def battle(self, *units, name="Battle", **fields):
        self.do("battle.open", name=name, units=list(units), **fields)

    def sheet(self, name):
        return self[name].sheet

    def damage(self, ship, points, **fields):
        return self.do("ft.damage", ship=ship, points=points, **fields)

    def fire(self, ship, target, range_mu=9, arc="F", **fields):
        answers = {"range": range_mu, "arc": arc}
        return self.do("ft.fire", ship=ship, target=target, answers=answers, **fields)

    def order(self, ship, text, **fields):
        orders = [{"ship": ship, "text": text}]
        return self.do("ft.orders", battle=self[ship].battle, orders=orders, **fields)

    def set(self, **values):
        self.do("campaign.settings", values=values)

    def undo(self, entry, **fields):
        return self.do("log.undo", entry=str(entry.seq), **fields)

    def answer(self, entry, **fields):
        return self.do("question.answer", play=entry.play.id, **fields)

    def told(self, entry):
        return [plain(event.says(), self.state.name_of) for event in entry.play.events]


def cited(entry):
    return {event.rule for event in entry.play.events}

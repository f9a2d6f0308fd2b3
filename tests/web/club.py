"""A small campaign in the database, the people around it, and every address that they can visit."""

import re
from itertools import product

from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from campaign import accounts
from campaign.log import writer
from campaign.models import Membership, StoredEntry
from campaign.reading import Reader
from engine.campaign.founding import Found
from engine.core.clerk import Request
from engine.core.commands import commands, read_command
from engine.core.dice import read_dice
from engine.core.fields import fields_of
from engine.core.questions import Reply
from tests.play import beam, system

PAGES, API = "/c/war/", "/api/v1/campaigns/war/"
SEATS = {"referee": "s1", "player": "s4", "opponent": "s5", "spectator": "s6"}
EVERYONE = [*SEATS, "stranger", "visitor"]
# An id is a letter and the number of the entry that made it.
BLUE, RED, LANTERN, RAIDER, KESTREL, BATTLE = "f2", "f3", "u7", "u8", "u9", "b10"
PLAYERS_OWN = {"s": "s4", "f": BLUE, "d": "d7", "u": LANTERN, "p": "p9", "b": BATTLE}


def cruiser(name, **changes):
    """Hull rows of 3, 3, 3 and 3, and two crew factors. #1 beam 3, #2 drive 6, #3 fire control."""
    systems = [beam(3), system("drive", 6), system("fire-control")]
    return {"name": name, "mass": 40, "hull": 12, "systems": systems, "tank": 20} | changes


class Club:
    """The player has Blue, and the opponent Red. The visitor is not signed in."""

    def __init__(self):
        self.people = {who: Client() for who in EVERYONE}
        self.users = {who: User.objects.create_user(who) for who in EVERYONE[:-1]}
        for who, user in self.users.items():
            self.people[who].force_login(user)

    def __getitem__(self, who):
        return self.people[who]

    def found(self, preset="full-thrust", suffix="", **lantern):
        """Writes entries 1 to 10. Every name ends in `suffix`."""
        founding = Found(f"Border War{suffix}", preset, referee=f"Ref{suffix}")
        self.campaign = accounts.found_campaign(self.users["referee"], founding, "war")
        self.do("faction.add", name=f"Blue{suffix}")
        self.do("faction.add", name=f"Red{suffix}")
        self.do("seat.open", name=f"Pat{suffix}", faction=BLUE)
        self.do("seat.open", name=f"Oli{suffix}", faction=RED)
        self.do("seat.open", name=f"Sam{suffix}", as_role="spectator")
        self.do("ft.import", faction=BLUE, designs=[cruiser(f"Lantern{suffix}", **lantern)])
        self.do("ft.import", faction=RED, designs=[cruiser(f"Raider{suffix}")])
        self.do("ft.squadron", faction=BLUE, name=f"Kestrel{suffix}", size=2)
        self.do("battle.open", name=f"Tallow Gap{suffix}", units=[LANTERN, RAIDER, KESTREL])
        for who in ("player", "opponent", "spectator"):
            Membership.objects.create(campaign=self.campaign, user=self.users[who], seat=SEATS[who])
        return self

    def do(self, name, /, *, who="referee", key="", dice="", roll=False, answers=None, **fields):
        reply = Reply(read_dice(dice), roll, answers or {})
        request = Request(SEATS[who], read_command(name, fields), reply)
        return writer.submit(self.campaign, request, key=key)

    def fire(self, **more):
        """Three dice from Lantern at Raider."""
        aim = {"range": "9", "arc": "F"}
        return self.do("ft.fire", ship=LANTERN, target=RAIDER, answers=aim, **more)

    def fight(self, after_each=lambda: None):
        """Writes entries 11 to 24. Lantern ends with 2 boxes lost, and Raider with 1."""
        steps = [
            lambda: self.do("ft.orders", battle=BATTLE, orders=[{"ship": LANTERN, "text": "+4"}]),
            lambda: self.do("ft.damage", ship=LANTERN, points=2),  # 12
            lambda: self.fire(),  # 13 waits for dice
            lambda: self.do("question.answer", play="13", dice="611"),  # and for a re-roll
            lambda: self.do("question.answer", play="13", dice="1"),
            lambda: self.do("log.undo", entry="12"),  # 16
            lambda: self.do("log.undo", entry="13"),
            lambda: self.do("log.redo", undo=16),
            lambda: self.fire(),  # 19
            lambda: self.do("question.cancel", play="19", reason="Wrong ship"),
            lambda: self.do("ft.damage", ship=RAIDER, points=1),
            lambda: self.do("pilot.hit", squadron=KESTREL, hits=1, roll=True),
            lambda: self.do("battle.close", battle=BATTLE, holder=BLUE, roll=True),
            lambda: self.do("calendar.advance", days=3),
        ]
        for step in steps:
            step()
            after_each()

    def describe(self, about="A quarrel over fuel.", **fields):
        self.do("campaign.describe", name=self.state.campaign.name, about=about, **fields)

    def send(self, who, name, /, headers=None, **body):
        url = f"{API}commands/{name}/"
        return self[who].post(url, body, "application/json", headers=headers)

    @property
    def state(self):
        return Reader(self.campaign, None, host=True).state

    @property
    def head(self):
        return StoredEntry.objects.filter(campaign=self.campaign).count()

    def addresses(self):
        """Every route into the campaign, filled in with every entry, thing and command form."""
        state = self.state
        tables = ("seats", "factions", "designs", "units", "people", "battles")
        ids = [id for table in tables for id in getattr(state, table)]
        found = addresses(seq=range(1, self.head + 1), id=ids)
        forms = [
            form_url(name, id)
            for name, kind in commands().items()
            for id in ids
            if id[0] == kind.subject_kind()
        ]
        return found + forms + [f"{PAGES}do/{name}/" for name in commands()]


def routes(patterns=None, prefix=""):
    """Each route of the URLconf as a %-format, with the names of its parameters."""
    for each in patterns or get_resolver().url_patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex)
        else:
            path, names = normalize(regex)[0]
            yield f"/{path}", names


def addresses(**values):
    """The routes into the campaign, apart from the two that serve commands."""
    values = {"slug": ["war"], "seat": ["s4"], "faction": [BLUE], "seq": [7]} | values
    values.setdefault("id", PLAYERS_OWN.values())
    return [
        path % dict(zip(names, chosen, strict=True))
        for path, names in routes()
        if "slug" in names and "name" not in names
        for chosen in product(*(values[name] for name in names))
    ]


def form_url(name, subject=None):
    kind = commands()[name]
    if not kind.subject_kind():
        return f"{PAGES}do/{name}/"
    subject = subject or PLAYERS_OWN[kind.subject_kind()]
    return f"{PAGES}do/{name}/?{fields_of(kind)[0].name}={subject}"


def text(response):
    return response.getvalue().decode()


def link_in(printed):
    return re.search(r"/join/[\w-]+/", printed)[0]

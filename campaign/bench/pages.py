"""What people wait for: whole requests, through every middleware, but with no network."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.test import Client, override_settings

from campaign.bench.scratch import Database
from campaign.bench.specimens import SLUG, Specimen
from campaign.bench.timing import Clock, race
from campaign.models import Campaign, Membership
from campaign.reading import Reader
from engine.model.people import Post, Standing
from engine.model.units import UnitKind

ROUNDS = 40
HOME = f"/c/{SLUG}/"


class Visit:
    """The first faction's player, in a browser. Each method is one thing that they do."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database:
            campaign = Campaign.objects.get(slug=SLUG)
            reader = Reader(campaign, None, host=True)
            state, self._entries = reader.state, reader.head
            seat = next(seat for seat in state.seats.values() if seat.faction)
            user = User.objects.create_user("player")
            Membership.objects.create(campaign=campaign, user=user, seat=seat.id)
            self._browser = Client(SERVER_NAME="localhost")
            self._browser.force_login(user)
        own = [unit for unit in state.units.values() if unit.faction == seat.faction]
        self._ships = [unit for unit in own if unit.battle and unit.kind is UnitKind.SHIP]
        pilots = [each for each in state.people.values() if each.post is Post.PILOT]
        # Their pages have one more part, and a long war would else show many more of them.
        fallen = [each for each in pilots if each.standing is Standing.DEAD]
        self._pilots = [each.id for each in fallen or pilots]

    def empty(self, number: int) -> None:
        self._ask("get", "/empty/")

    def dashboard(self, number: int) -> None:
        self._ask("get", HOME)

    def fleet(self, number: int) -> None:
        self._ask("get", f"{HOME}fleets/")

    def pilot(self, number: int) -> None:
        """Each round takes another, from the first recruit to the last."""
        self._ask("get", f"{HOME}{self._pilots[len(self._pilots) * number // (ROUNDS + 1)]}/")

    def history(self, number: int) -> None:
        self._ask("get", f"{HOME}history/")

    def past(self, number: int) -> None:
        """Each round jumps to another entry, from the start of the log to its end."""
        self._ask("get", f"{HOME}?at={1 + self._entries * number // (ROUNDS + 1)}")

    def command(self, number: int) -> None:
        body = {"ship": self._ships[number % len(self._ships)].id, "points": 1}
        url = f"/api/v1/campaigns/{SLUG}/commands/ft.damage/"
        self._ask("post", url, body, "application/json")

    def hit(self, number: int) -> None:
        """As on the game-night screen: the form is sent, and the battle is drawn again."""
        ship = self._ships[number % len(self._ships)]
        url = f"{HOME}do/ft.damage/?ship={ship.id}&next={HOME}{ship.battle}/%3Fopen%3D{ship.id}"
        headers = {"HX-Request": "true", "HX-Target": "battle"}
        screen = self._ask("post", url, {"points": 1, "key": f"hit {number}"}, headers=headers)
        assert f"Record of {ship.name}".encode() in screen.content

    def scripted_hit(self, number: int) -> None:
        """Through the API, which gives every sheet in the campaign at once."""
        self.command(number)
        self._ask("get", f"/api/v1/campaigns/{SLUG}/state/")

    def _ask(self, method: str, url: str, *body: object, **options: object) -> Any:
        with self._database:
            response = getattr(self._browser, method)(url, *body, **options)
        assert response.status_code < 400, f"{url} answered {response.status_code}"
        return response


@contextmanager
def _visiting(url: str) -> Iterator[Visit]:
    site = override_settings(
        ROOT_URLCONF="campaign.bench.urls",
        REQUESTS_A_MINUTE=0,
        REDIS_URL="",
        SECURE_SSL_REDIRECT=False,
    )
    with site, closing(Database(url)) as database:
        yield Visit(database)


def hit_against_empty(clock: Clock, war: Specimen, folder: Path) -> dict[str, float]:
    with _visiting(war.copy(folder, "hit")) as visit:
        scripted, hit, empty = race(clock, [visit.scripted_hit, visit.hit, visit.empty], ROUNDS)
    return {
        "hit_ratio": hit / empty,
        "hit_ms": 1000 * hit,
        "api_hit_ratio": scripted / empty,
        "api_hit_ms": 1000 * scripted,
        "empty_page_ms": 1000 * empty,
    }


def large_against_small(
    clock: Clock, large: Specimen, small: Specimen, folder: Path
) -> dict[str, dict[str, float]]:
    found = {}
    with (
        _visiting(large.copy(folder, "large")) as long_war,
        _visiting(small.copy(folder, "small")) as short_war,
    ):
        for act in (
            Visit.dashboard,
            Visit.fleet,
            Visit.pilot,
            Visit.history,
            Visit.past,
            Visit.command,
        ):
            slow, quick = race(clock, [partial(act, long_war), partial(act, short_war)], ROUNDS)
            found[act.__name__] = {
                "ratio": slow / quick,
                "large_ms": 1000 * slow,
                "small_ms": 1000 * quick,
            }
    return found

"""The log cannot change, and everything else can be derived from it again."""

import re
import sqlite3
import time
import zlib
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from django.db import IntegrityError, connection, transaction
from msgspec import msgpack

from campaign import tasks
from campaign.log import packing, shelf, writer
from campaign.models import Checkpoint, DiceSecret, Fact, Line, Mention, Snapshot, StoredEntry
from campaign.projections import facts, projector
from campaign.reading import Moment, Reader
from campaign.warmth import Warm
from engine.core.codec import decode
from engine.core.history import History, ListShelf
from engine.core.refusals import Invalid
from engine.core.view import view
from tests.server import decklog, serving
from tests.web.club import BATTLE, BLUE, LANTERN, RAIDER, RED


@pytest.fixture(autouse=True)
def cold_and_small(monkeypatch):
    """No state is remembered, and a short log crosses many snapshots and batches."""
    monkeypatch.setattr(shelf.warm_states, "most", 0)
    monkeypatch.setattr(packing.warm_slices, "most", 0)
    monkeypatch.setattr(projector, "SNAPSHOT_EVERY", 3)
    monkeypatch.setattr(projector, "BATCH", 7)
    Warm.forget_everything()


def fold(known, last=None):
    """From the stored text alone, with no snapshot."""
    log = [decode(row.text) for row in StoredEntry.objects.order_by("seq")]
    return History(ListShelf(log), known).state(last)


def read_models():
    columns = [field.name for field in Line._meta.fields if field.name != "id"]
    mentions = Mention.objects.values_list("subject", "line__place", "line__written", "line__sight")
    return (
        set(Fact.objects.exclude(text="").values_list("sight", "table", "key", "text")),
        list(Line.objects.order_by("place", "written", "sight").values(*columns)),
        sorted(mentions),
    )


def past(club, seq, *, as_known):
    return Reader(club.campaign, None, Moment(seq, as_known), host=True)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE log_entry SET text = '{}' WHERE seq = 2",
        "DELETE FROM log_entry WHERE seq = 10",
        "DELETE FROM log_entry",
        "INSERT OR REPLACE INTO log_entry SELECT * FROM log_entry WHERE seq = 2",
    ],
)
def test_the_database_refuses_to_change_the_log(club, statement):
    if "REPLACE" in statement and connection.vendor != "sqlite":
        pytest.skip("Only SQLite has this statement.")
    refused = pytest.raises(IntegrityError, match="append-only")
    with refused, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
    assert club.head == 10


def test_a_key_returns_its_first_entry_and_rolls_no_more_dice(club):
    first = club.fire(roll=True, key="k")
    rolled = DiceSecret.objects.get(scope=BATTLE).counter
    assert club.fire(roll=True, key="k") == first
    assert (club.head, DiceSecret.objects.get(scope=BATTLE).counter) == (11, rolled)


def test_a_key_belongs_to_one_request_of_one_seat(club):
    club.do("ft.damage", ship=LANTERN, points=1, key="k")
    with pytest.raises(writer.KeyReused, match="entry 11"):
        club.do("ft.damage", ship=LANTERN, points=2, key="k")
    assert club.do("ft.damage", who="player", ship=LANTERN, points=1, key="k").seq == 12


def test_a_refusal_does_not_use_up_its_key(club):
    with pytest.raises(Invalid):
        club.fire(dice="777", key="k")
    assert club.fire(dice="111", key="k").seq == 11


@pytest.mark.parametrize("preset", ["full-thrust", "closed-books"])
def test_each_audiences_read_models_equal_a_fresh_fold_after_every_entry(
    empty_club, preset, django_capture_on_commit_callbacks
):
    club = empty_club.found(preset)

    def compare():
        checkpoint = projector.project(club.campaign)
        state = fold(club.head)
        for sight in ("referee", "public", BLUE, RED):
            assert facts.load(club.campaign, sight) == view(state, sight), (club.head, sight)
            with django_capture_on_commit_callbacks(execute=True):  # So that it is remembered.
                assert facts.current(checkpoint, sight) == view(state, sight), (club.head, sight)

    club.fight(after_each=compare)
    for closed_books in (True, False, True):
        club.describe(closed_books=closed_books)
        compare()


@pytest.mark.parametrize("preset", ["full-thrust", "closed-books"])
@pytest.mark.without_worker
def test_rebuilding_gives_the_same_facts_and_lines(empty_club, preset):
    club = empty_club.found(preset)
    club.fight(after_each=lambda: projector.project(club.campaign))
    before = read_models()
    assert set(Line.objects.values_list("ending", flat=True)) == {"", "struck"}
    assert Line.objects.exclude(continued=None).exists()
    Fact.objects.update(text="{}")
    projector.rebuild(club.campaign)
    assert read_models() == before

    for model in (Mention, Line, Fact, Snapshot, Checkpoint):
        model.objects.all().delete()
    tasks.project(club.campaign.pk)
    tasks.project(club.campaign.pk)
    assert read_models() == before


@pytest.mark.without_worker
def test_snapshots_never_change_what_the_past_was(club):
    club.fight()
    projector.project(club.campaign)
    assert Snapshot.objects.filter(seq=12, known=16).exists()
    stored = shelf.DatabaseShelf(club.campaign)
    for known in range(10, 25):
        for last in range(10, known + 1):
            assert History(stored, known).state(last) == fold(known, last), (known, last)


@pytest.mark.parametrize(
    ("seq", "as_known", "as_corrected"),
    [
        (11, (0, 0), (0, 0)),
        (12, (2, 0), (2, 0)),
        (15, (2, 2), (2, 0)),  # The six that hit Raider was undone by 17.
        (16, (0, 2), (2, 0)),  # The damage to Lantern was undone by 16, and redone by 18.
        (17, (0, 0), (2, 0)),
        (18, (2, 0), (2, 0)),
        (24, (2, 1), (2, 1)),
    ],
)
def test_as_known_then_and_as_corrected(club, seq, as_known, as_corrected):
    club.fight()
    for known, expected in ((True, as_known), (False, as_corrected)):
        units = past(club, seq, as_known=known).state.units
        assert (units[LANTERN].sheet.hull_lost, units[RAIDER].sheet.hull_lost) == expected


def standing(club, seq, *, as_known):
    lines = past(club, seq, as_known=as_known).standing_lines()
    return [line.address for line in lines if line.anchor > 10]


def test_the_history_as_known_then_still_has_what_was_struck_later(club):
    club.fight()
    assert standing(club, 13, as_known=True) == ["11", "12", "13"]
    assert standing(club, 15, as_known=True) == ["11", "12", "15"]
    assert standing(club, 15, as_known=False) == ["11", "12"]


def test_as_corrected_every_step_of_an_undone_command_is_struck(club):
    club.fight()
    assert standing(club, 13, as_known=False) == ["11", "12"]


@pytest.mark.parametrize(
    "packed",
    [
        b"",
        b"rubbish",
        *(
            msgpack.encode([zlib.compress(b"{}"), [part]])
            for part in (
                b"rubbish",
                zlib.compress(b"[1]"),
                zlib.compress(b'{"units": {"\xff": 1}}'),
            )
        ),
    ],
)
@pytest.mark.without_worker
def test_a_corrupt_snapshot_is_passed_over(club, packed, caplog):
    club.fight()
    projector.project(club.campaign)
    Snapshot.objects.filter(seq__gt=6).update(packed=packed)
    assert past(club, 22, as_known=True).state.units[RAIDER].sheet.hull_lost == 1
    assert "corrupt snapshot" in caplog.text
    assert club.do("faction.add", name="Green").seq == 25


def post_form(url, cookies, **fields):
    """Follows no redirect, since reading a page would bring the read models up to date."""
    address, token = urlsplit(url), "x" * 32
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"csrftoken={token}; {cookies}",
        "X-CSRFToken": token,
    }
    with closing(HTTPConnection(address.netloc)) as server:
        server.request("POST", address.path, urlencode(fields), headers)
        response = server.getresponse()
        assert response.status == 302
        return "".join(re.findall(r"sessionid=\w+", response.getheader("Set-Cookie", "")))


def test_the_embedded_worker_projects_with_nobody_reading(tmp_path):
    def ask(query):
        with closing(sqlite3.connect(tmp_path / "decklog.sqlite3", timeout=20)) as database:
            return database.execute(query).fetchall()

    def projected(campaigns):
        for _ in range(400):
            if len(rows := ask("SELECT name, seq FROM campaign_checkpoint")) == campaigns:
                break
            time.sleep(0.05)
        return sorted(rows)

    assert decklog(tmp_path, "new", "autumn").returncode == 0
    with closing(sqlite3.connect(tmp_path / "decklog.sqlite3")) as database:
        database.executescript("DELETE FROM campaign_checkpoint; DELETE FROM campaign_fact")
    with serving(tmp_path) as (address, link):
        assert projected(1) == [("autumn", 1)]  # Caught up at the start.
        password = "tallow gap 9"
        cookie = post_form(link, "", username="host", password1=password, password2=password)
        post_form(f"{address}/new/", cookie, name="Spring")
        assert projected(2) == [("Spring", 1), ("autumn", 1)]  # Woken by the write.
    assert ask("SELECT key FROM campaign_fact WHERE key > ''") == [("s1",), ("s1",)]


@pytest.mark.without_worker
def test_a_write_wakes_the_worker_only_once_it_is_committed(
    club, monkeypatch, django_capture_on_commit_callbacks
):
    woken = []
    monkeypatch.setattr(tasks, "embedded_worker_running", True)
    monkeypatch.setattr(tasks.project, "delay", woken.append)
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        club.do("faction.add", name="Green")
        assert woken == []
    assert woken == [club.campaign.pk]

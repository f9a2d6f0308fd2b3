"""Advancing the calendar, its digests, and the ledgers. Day 0 is 1 January 2200."""

import re

import pytest

from tests.web.club import API, BATTLE, BLUE, KESTREL, PAGES, RED, form_url, text, words

MARKS = "r13"


@pytest.fixture
def at_peace(empty_club):
    """Closed books, in 17 entries. Blue's pilot Ada is out for 2 + 2 + 2 days."""
    club = empty_club.found("closed-books")
    club.do("pilot.hit", squadron=KESTREL, pilots=["p9"], dice="3")
    club.do("battle.close", battle=BATTLE, holder=BLUE, dice="222")
    club.do("resource.add", name="Marks", opening=100)
    club.do("place.add", name="Home", holder=BLUE, income=10)
    club.do("person.rename", person="p9", name="Ada")
    club.do("resource.spend", who="player", faction=BLUE, resource=MARKS, amount=33, reason="Spies")
    club.do("resource.give", who="opponent", faction=RED, to=BLUE, resource=MARKS, amount=5)
    return club


def digests(club, who, seq):
    return {
        each["faction"]: each["text"] for each in club[who].get(f"{API}log/{seq}/digests/").json()
    }


def test_the_advance_opens_with_a_preview_and_leads_to_the_digests(at_peace):
    url = form_url("calendar.advance")
    week = words(at_peace["referee"].get(url))
    assert "Ada has recovered." in week
    assert "Blue gains 10 Marks: income from Home." in week
    six_days = words(at_peace.submit("referee", url, {"days": "6"}, "preview"))
    assert ("Ada has recovered." in six_days, "income from" in six_days) == (True, False)
    assert at_peace.head == 17
    assert at_peace.submit("referee", url).url == f"{PAGES}entry/18/digests/"
    page = at_peace.read("referee", "entry/18/digests/")
    assert "Blue: 8 January 2200, turn 2" in page
    assert re.findall(r"Marks: (\d+)", page) == [str(100 - 33 + 5 + 10), str(100 - 5)]


def test_a_preview_by_api_shows_a_range_and_rolls_nothing(at_peace):
    at_peace.do("ft.adjust", ship="u7", marks={"hull_lost": 8}, reason="Mine")
    at_peace.do("yard.queue", faction=BLUE, units=["u7"])
    cups = at_peace.campaign.dice_secrets.values_list("secret", "counter")
    before = list(cups.all())
    url = f"{API}commands/calendar.advance/?preview=1"
    shown = at_peace["referee"].post(url, {"days": 7}, "application/json").json()
    assert "Ada has recovered." in str(shown["certain"])
    assert "1 hull box" in str(shown["lowest"])
    assert "6 hull boxes" in str(shown["highest"])
    assert (at_peace.head, list(cups.all())) == (19, before)
    assert at_peace["player"].post(url, {}, "application/json").status_code == 403


def test_a_digest_holds_no_other_factions_secret(at_peace):
    at_peace.do("calendar.advance", days=3)
    at_peace.do("calendar.advance", days=4)
    assert "Sick list\n- Ada, until 7 January 2200" in digests(at_peace, "player", 18)[BLUE]
    both = digests(at_peace, "referee", 19)
    assert "- Ada has recovered." in both[BLUE]
    head = at_peace["referee"].get(API).json()["head"]
    assert both[RED] == (
        "Red: 8 January 2200, turn 2\n\nNews\n- Nothing to report.\n\nBalances\n- Marks: 95\n\n"
        "Fleet\n- Raider: hull 12/12, fuel 20/20\n\n"
        f"Keep this, to check the log later. The hash of entry 19 is {head}"
    )
    assert digests(at_peace, "player", 19) == {BLUE: both[BLUE]}
    assert digests(at_peace, "opponent", 19) == {RED: both[RED]}
    assert digests(at_peace, "spectator", 19) == {}
    page = at_peace.read("opponent", "entry/19/digests/")
    assert ("Marks: 95" in page, "Ada" in page, "Marks: 82" in page) == (True, False, False)


def test_only_an_advance_that_happened_has_digests(at_peace):
    at_peace.do("ft.adjust", ship="u7", marks={"hull_lost": 8}, reason="Mine")
    at_peace.do("yard.queue", faction=BLUE, units=["u7"])
    at_peace.do("calendar.advance", days=7)  # Entry 20 waits for the yard's die.
    at_peace.do("question.cancel", play="20", reason="Too soon")
    at_peace.do("calendar.advance", days=7)
    at_peace.do("question.answer", play="22", dice="4")
    found = {seq: at_peace["player"].get(f"{API}log/{seq}/digests/") for seq in range(19, 25)}
    assert [seq for seq, got in found.items() if got.status_code != 404] == [23]
    assert "4 hull boxes" in found[23].json()[0]["text"]
    assert f"{PAGES}entry/23/digests/" in text(at_peace["player"].get(f"{PAGES}history/"))


def amounts(club, who, **query):
    page = text(club[who].get(f"{PAGES}{MARKS}/", query))
    return [int(each) for each in re.findall(r'class="figure">([-+]?\d+)<', page)]


def test_a_ledger_adds_up_to_its_balance(at_peace):
    at_peace.do("calendar.advance", days=7)
    at_peace.do("faction.adjust", faction=BLUE, resource=MARKS, balance=90, reason="Miscount")
    assert amounts(at_peace, "player") == [100, -33, 5, 10, 8, 90]
    assert amounts(at_peace, "referee", faction=RED) == [100, -5, 95]
    assert amounts(at_peace, "player", at=16) == [100, -33, 67]


def test_a_ledger_leaves_out_what_was_struck_and_what_is_secret(at_peace):
    at_peace.do("log.undo", entry="17")
    assert amounts(at_peace, "player") == [100, -33, 67]
    assert amounts(at_peace, "opponent", faction=BLUE) == [100, 100]  # Red's own.
    assert "The books are closed to you." in at_peace.read("spectator", f"{MARKS}/")

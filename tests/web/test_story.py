"""Write-ups, search, charts, the rolls, and what the lists cost. Day 0 is 1 January 2200."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.projections.projector import project
from tests.web.club import (
    BATTLE,
    BLUE,
    KESTREL,
    LANTERN,
    MARKS,
    PAGES,
    RAIDER,
    RED,
    addresses,
    form_url,
    text,
)


def write_ups(club):
    page = text(club["spectator"].get(f"{PAGES}{BATTLE}/"))
    return re.findall(r'<article class="card write-up">(.*?)\s*<footer', page, re.DOTALL)


def test_write_ups_render_markdown_and_each_seat_has_its_latest(club):
    club.do("battle.close", battle=BATTLE, holder=BLUE)
    for who, said in [("player", "Draft"), ("player", "We **won**."), ("opponent", "- *Hardly*")]:
        club.submit(who, form_url("battle.write-up"), {"text": said})
    assert write_ups(club) == [
        "<p>We <strong>won</strong>.</p>",
        "<ul>\n<li><em>Hardly</em></li>\n</ul>",
    ]
    club.do("log.undo", entry="14")
    club.do("log.undo", entry="13")
    assert write_ups(club) == ["<p>Draft</p>"]


def test_a_write_up_cannot_carry_scripts_html_or_script_links(club):
    club.do("battle.close", battle=BATTLE, holder=BLUE)
    lines = [
        "<script>x</script>",
        '<b onclick="x">raw</b> <img src=x onerror=x> <a href="/">raw</a>',
        "[a](javascript:x) [b](JaVaScRiPt&#58;x) <javascript:x> [c](data:text/html,x)",
        "[rules](/rules/)",
    ]
    club.do("battle.write-up", battle=BATTLE, text="\n\n".join(lines))
    [shown] = write_ups(club)
    link = '<a href="/rules/" rel="nofollow noopener noreferrer">'
    assert set(re.findall(r"<[^/][^>]*>", shown)) == {"<p>", link}


@pytest.fixture
def two_battles(club):
    club.do("ft.damage", ship=LANTERN, points=1)  # 11
    club.do("pilot.hit", squadron=KESTREL, pilots=["p9"], dice="6")
    club.do("battle.close", battle=BATTLE, holder=BLUE)
    club.do("calendar.advance", days=7)
    club.do("battle.open", name="Ölberg", units=[LANTERN, RAIDER])  # 15
    club.do("ft.damage", ship=RAIDER, points=2)
    club.do("ft.damage", ship=LANTERN, points=1)
    club.do("battle.close", battle="b15", holder=RED)
    club.do("calendar.advance", days=7)
    club.do("unit.rename", unit=RAIDER, name="Corsair")  # 20
    return club


def test_search_and_each_filter(two_battles):
    def found(**query):
        page = text(two_battles["player"].get(f"{PAGES}history/", query))
        return [int(seq) for seq in re.findall(r'class="seq"[^>]*>(\d+)<', page)]

    assert found(q="LANTERN takes damage") == [11, 17]
    assert found(q="ÖLBERG") == [15, 18]
    assert found(q="corsair takes") == found(q="raider takes") == [16]
    assert found(unit=RAIDER) == [8, 10, 15, 16, 20]
    assert found(person="p9", since="2200-01-01", q="killed") == [12]
    assert found(person="p9-2", q="killed") == []
    assert found(battle="b15") == [15, 16, 17, 18]
    assert found(kind="ft.hull") == [11, 16, 17]
    assert found(kind="ft.hull", unit=LANTERN, battle=BATTLE) == [11]
    assert found(since="2200-01-09") == [19, 20]
    assert found(since="2200-01-08", until="2200-01-08") == [14, 15, 16, 17, 18]
    assert found(kind="ft.hull", at=16) == [11, 16]
    assert found(q="%") == found(since="soon") == found(unit="u99") == []


def charts(club, who="referee", **query):
    return dict(club[who].get(f"{PAGES}story/", query).context["charts"])


def series(points, faction):
    return [(day, figures[faction]) for day, figures in points]


@pytest.fixture
def charted(club):
    """Lantern burns 4 fuel and a pilot dies on day 0. Blue gains a ship of 50 points on day 7."""
    club.do("ft.orders", battle=BATTLE, orders=[{"ship": LANTERN, "text": "+4"}])
    club.do("pilot.hit", squadron=KESTREL, hits=1, dice="6")
    club.do("battle.close", battle=BATTLE, holder=BLUE)
    club.do("resource.add", name="Marks", opening=100)
    club.do("calendar.advance", days=7)  # 15
    club.ship("Wick", BLUE, points=50)
    club.do("calendar.advance", days=7)  # Upkeep is 1% of 50, rounded up.
    return club


def test_charts_follow_the_figures_day_by_day(charted):
    assert {title: series(points, BLUE) for title, points in charts(charted).items()} == {
        "Fleet strength, in points": [(0, 0), (7, 50), (14, 50)],
        "Ships": [(0, 1), (7, 2), (14, 2)],
        "Dead": [(0, 1), (7, 1), (14, 1)],
        "Fuel in tanks": [(0, 16), (7, 36), (14, 36)],
        "Marks": [(0, 100), (7, 100), (14, 99)],
    }
    # The plot runs from 44 to 350 across, and from 140 for no ships up to 10 for two.
    assert 'points="44,75 197,10 350,10"' in text(charted["player"].get(f"{PAGES}story/"))


def test_charts_follow_a_revision_and_remember_what_was_known(charted):
    report = {"name": "Late", "units": [{"unit": LANTERN, "fuel": 10}, {"unit": RAIDER}]}
    charted.do("battle.report-late", report=report, day=0)
    assert series(charts(charted)["Fuel in tanks"], BLUE) == [(0, 10), (7, 30), (14, 30)]
    known = charts(charted, at=17, **{"as": "known"})
    assert series(known["Fuel in tanks"], BLUE) == [(0, 16), (7, 36), (14, 36)]
    assert series(charts(charted, at=15)["Fuel in tanks"], BLUE) == [(0, 10), (7, 10)]


def test_an_undone_advance_leaves_the_charts(charted):
    charted.do("log.undo", entry="17")
    assert series(charts(charted)["Marks"], BLUE) == [(0, 100), (7, 100)]


def test_with_closed_books_a_chart_has_only_ones_own_line(empty_club):
    club = empty_club.found("closed-books")
    club.do("calendar.advance", days=7)
    assert charts(club, "opponent")["Fuel in tanks"] == [(0, {RED: 20}), (7, {RED: 20})]
    assert list(charts(club, "spectator")) == ["Ships"]


def test_closing_the_books_leaves_no_empty_chart(charted):
    charted.describe(closed_books=True)
    assert list(charts(charted, "spectator")) == ["Ships"]


def test_the_rolls_and_a_persons_page_say_what_happened_where_and_on_which_roll(club):
    flight = club.make("u", "ft.squadron", faction=BLUE, name="Sabre", size=4)
    pilots = dict(
        zip(["Ada", "Bex", "Cal", "Dov"], ["p11", "p11-2", "p11-3", "p11-4"], strict=True)
    )
    for name, id in pilots.items():
        club.do("person.rename", person=id, name=f"{name} Quill")
    club.do("battle.join", battle=BATTLE, units=[flight])
    for id, die in zip(pilots.values(), "5312", strict=True):  # Entries 17 to 20.
        club.do("pilot.hit", squadron=flight, pilots=[id], dice=die)
    exceptions = [{"person": "p11-2", "terms": "free"}, {"person": "p11-4", "terms": "leave"}]
    club.do("battle.close", battle=BATTLE, holder=RED, exceptions=exceptions, dice="123")
    for status, title, name in [
        ("dead", "Roll of honour", "Ada"),
        ("injured", "Sick list", "Bex"),
        ("captured", "Prisoners", "Cal"),
        ("missing", "Missing", "Dov"),
    ]:
        page = club.read("player", "roster/", status=status)
        assert (page.startswith(title), re.findall(r"(\w+) Quill", page)) == (True, [name])
    assert re.findall(r"(\w+) Quill", club.read("player", "roster/", q="cal q")) == ["Cal"]

    def fate(id):
        page = text(club["player"].get(f"{PAGES}{id}/"))
        card = re.search(r"What happened(.*?)</section>", page, re.DOTALL)[1]
        return [int(seq) for seq in re.findall(r'class="seq"[^>]*>(\d+)<', card)]

    assert [fate(id) for id in pilots.values()] == [[17], [18, 21], [19, 21], [20, 21]]
    assert "last with Sabre. Dead since 1 January 2200, at Tallow Gap." in club.read(
        "player", "p11/"
    )
    assert "until 7 January 2200" in club.read("player", "p11-2/")
    assert "captured held by Red" in club.read("player", "p11-3/")


def test_no_page_needs_more_queries_in_a_much_larger_campaign(grown):
    def play_a_week(number):
        ships = [grown.ship(f"{faction} {number}", faction) for faction in (BLUE, RED)]
        flight = grown.make("u", "ft.squadron", faction=BLUE, size=6)
        rows = [*({"unit": id, "fuel": 9} for id in ships), {"unit": flight, "fighters_hit": 4}]
        report = {"name": f"Week {number}", "units": rows, "holder": RED, "dice": "1256"}
        grown.do("battle.write-up", battle=grown.make("b", "battle.report", **report), text="Hot.")
        place = grown.make("l", "place.add", name=f"Star {number}", joins=["l13"], holder=RED)
        grown.do("unit.deploy", place=place, units=ships[:1])
        grown.do("force.form", faction=BLUE, name=f"Force {number}", units=ships[:1])
        grown.do("resource.spend", faction=BLUE, resource=MARKS, amount=1, reason="Rum")
        grown.do("calendar.advance", days=7)

    def queries():
        project(grown.campaign)
        counts = {}
        lists = [url for url in addresses() if not url.endswith(("/backup/", "/export/"))]
        for url in [*lists, f"{PAGES}history/?q=week", f"{PAGES}roster/?status=dead"]:
            with CaptureQueriesContext(connection) as made:
                status = grown["player"].get(url).status_code
            counts[url] = (status, len(made))
        return counts

    grown.do("report.reject", report="q20", reason="Never fought")
    play_a_week(0)
    small = queries()
    for number in range(1, 21):
        play_a_week(number)
    assert len(grown.state.people) == 2 + 21 * 6
    assert queries() == small

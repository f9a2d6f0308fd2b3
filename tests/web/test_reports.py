"""A battle from its paper sheets, and the aftermath of one from the table."""

import pytest

from campaign.models import Draft
from tests.web.club import (
    BATTLE,
    BLUE,
    KESTREL,
    LANTERN,
    PAGES,
    RAIDER,
    RED,
    cruiser,
    filled_in,
    form_url,
    problem,
    words,
)

BOTH = f"?units={LANTERN}&units={RAIDER}"
GRID, FILING = form_url("battle.report") + BOTH, form_url("report.file") + BOTH
SHEETS = {"name": "Second Gap", "holder": BLUE, "u7-hull_lost": "3", "u7-fuel": "11"}


@pytest.fixture
def rested(club):
    """After one battle, in 13 entries. Lantern has lost 2 boxes, and has 16 fuel."""
    club.do("ft.orders", battle=BATTLE, orders=[{"ship": LANTERN, "text": "+4"}])
    club.do("ft.damage", ship=LANTERN, points=2)
    club.do("battle.close", battle=BATTLE, holder=BLUE)
    return club


def lantern(club):
    ship = club.state.units[LANTERN]
    return ship.sheet.hull_lost, ship.fuel


def test_the_grid_starts_as_the_ships_stand_and_counts_old_damage_once(rested):
    shown = filled_in(rested["referee"].get(GRID))
    figures = [shown[f"{id}-{name}"] for id in (LANTERN, RAIDER) for name in ("hull_lost", "fuel")]
    assert figures == ["2", "16", "0", "20"]
    sent = rested.submit("referee", GRID, SHEETS | {"u7-failures": ["2:1"]})
    assert (sent.url, rested.head, lantern(rested)) == (f"{PAGES}b14/", 14, (3, 11))
    assert rested.state.units[LANTERN].sheet.figures()["thrust"] == 3
    assert " dice" not in rested.read("referee", "b14/")
    again = filled_in(rested["referee"].get(GRID))
    assert (again["u7-hull_lost"], again["u7-failures"]) == ("3", "2:1")


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("hull_lost", "13"),
        ("hull_lost", "-1"),
        ("hull_lost", "lots"),
        ("fuel", "21"),
        ("fuel", "-1"),
    ],
)
def test_a_report_of_24_ships_whose_last_row_is_bad_writes_nothing(club, field, typed):
    for faction in (BLUE, RED):
        club.do(
            "ft.import", faction=faction, designs=[cruiser(f"{faction} {n}") for n in range(12)]
        )
    ships = [id for id, unit in club.state.units.items() if not unit.battle]
    assert len(ships) == 24
    typing = {f"{id}-hull_lost": "2" for id in ships} | {f"{ships[-1]}-{field}": typed}
    typing |= {"name": "Big Night", "holder": RED, f"{ships[0]}-fate": "withdrew"}
    sent = club.submit("referee", f"{form_url('battle.report')}?units={'+'.join(ships)}", typing)
    assert (sent.status_code, club.head) == (400, 12)
    assert typing.items() <= filled_in(sent).items()
    assert "f3 11" in problem(sent)
    assert f'data-field="{ships[-1]}-{field}"' in problem(sent)


def test_a_draft_is_its_writers_own_and_lasts_until_it_is_entered(rested):
    rested.submit(
        "referee", GRID, SHEETS | {"u8-hull_lost": "to do", "u7-failures": "2:1"}, "draft"
    )
    assert (rested.head, "draft of Second Gap" in rested.read("referee", "battles/")) == (13, True)
    assert "draft" not in rested.read("player", "battles/")
    assert filled_in(rested["referee"].get(GRID))["u8-hull_lost"] == "to do"
    assert rested.submit("referee", GRID, {"u8-hull_lost": "1"}).status_code == 302
    assert (lantern(rested), Draft.objects.count()) == ((3, 11), 0)
    assert rested.state.units[LANTERN].sheet.figures()["thrust"] == 3


def test_a_discarded_draft_is_gone(rested):
    rested.submit("referee", GRID, SHEETS, "draft")
    rested.submit("referee", GRID, button="discard")
    assert (filled_in(rested["referee"].get(GRID))["u7-fuel"], rested.head) == ("16", 13)


@pytest.mark.parametrize(("who", "url"), [("referee", GRID), ("player", FILING)], ids=["ref", "pl"])
def test_a_preview_shows_the_difference_names_the_unreported_and_writes_nothing(rested, who, url):
    shown = words(rested.submit(who, url, SHEETS, "preview")).partition("What will happen")[2]
    assert (rested.head, lantern(rested)) == (13, (2, 16))
    assert "says nothing of Raider." in shown
    assert "Lantern burns 5 fuel" in shown


def test_fighters_that_were_not_hit_stay_fit_and_a_named_fate_needs_no_die(rested):
    url = f"{GRID}&units={KESTREL}"
    rested.submit("referee", url, {"holder": BLUE, "u9-fate": "survived"})
    assert [each.status for each in rested.state.people.values()] == ["fit", "fit"]
    rested.submit("referee", url, {"holder": BLUE, "u9-p9": "6", "u9-p9-2-kills": "2"})
    people = rested.state.people.values()
    assert [(each.status, each.kills) for each in people] == [("dead", 0), ("fit", 2)]


def test_a_late_report_takes_its_place(rested):
    rested.do("calendar.advance", days=7)
    rested.do("battle.open", name="Third Gap", units=[LANTERN, RAIDER])
    rested.do("ft.orders", battle="b15", orders=[{"ship": LANTERN, "text": "+2"}])
    url = f"{GRID}&day=0"
    assert filled_in(rested["referee"].get(url))["u7-fuel"] == "16"
    previewed = rested.submit("referee", url, SHEETS)
    assert (previewed.status_code, rested.head) == (200, 16)
    assert rested["referee"].post(url, filled_in(previewed)).status_code == 302
    assert (rested.head, lantern(rested)) == (17, (3, 11 - 2))
    assert "Third Gap" in (listed := rested.read("player", "battles/").partition("Noted")[2])
    assert listed.index("Third Gap") < listed.index("Second Gap") < listed.index("Tallow Gap")
    [late] = [each for each in rested.state.battles.values() if each.name == "Second Gap"]
    assert late.day == 0
    assert "Lantern burns 5 fuel" in rested.read("player", f"{late.id}/")


def test_a_player_files_and_the_opponent_confirms(rested):
    assert rested.submit("player", FILING, SHEETS).status_code == 302
    confirm = form_url("report.confirm", "q14")
    assert "already agreed" in problem(rested.submit("player", confirm))
    assert (rested.head, lantern(rested)) == (14, (2, 16))
    assert "Second Gap is waiting to be confirmed" in rested.read("opponent")
    filed = rested.read("opponent", "q14/")
    assert "Blue agrees. Red has yet to confirm." in filed
    assert "Lantern burns 5 fuel" in filed
    assert rested.submit("opponent", confirm).url == f"{PAGES}b15/"
    assert (lantern(rested), rested["player"].get(f"{PAGES}q14/").url) == ((3, 11), f"{PAGES}b15/")
    assert "waiting to be confirmed" not in rested.read("opponent")


def test_a_filed_report_that_the_calendar_has_passed_is_entered_at_its_date(rested):
    rested.submit("player", FILING, SHEETS)
    rested.do("calendar.advance", days=7)
    url = f"{form_url('battle.report-late')}?filed=q14"
    assert "Enter it at its date" in rested.read("referee", "q14/")
    rested["referee"].post(url, filled_in(rested.submit("referee", url)))
    assert (lantern(rested), [each.day for each in rested.state.battles.values()]) == (
        (3, 11),
        [0, 0],
    )


def test_a_report_of_nobody_asks_who_fought(rested):
    sent = rested["referee"].post(form_url("battle.report"), {"day": "0", "units": LANTERN})
    assert ("Pick the units that fought" in problem(sent), rested.head) == (True, 13)


@pytest.fixture
def shot_down(club):
    """Both of Kestrel's pilots are adrift and unhurt, and Lantern is a wreck."""
    club.do("pilot.hit", squadron=KESTREL, hits=2, dice="12")
    club.do("ft.damage", ship=LANTERN, points=12)
    return club


@pytest.mark.parametrize(
    ("typed", "statuses"),
    [
        ({"holder": BLUE}, ["fit", "fit"]),
        ({"holder": RED}, ["captured", "captured"]),
        ({"holder": RED, "terms": "leave", "terms-p9": "free"}, ["fit", "missing"]),
        ({"holder": "nobody"}, ["missing", "missing"]),
    ],
)
def test_the_aftermath_settles_the_survivors(shot_down, typed, statuses):
    shot_down.submit("referee", form_url("battle.close"), typed, "roll")
    assert [each.status for each in shot_down.state.people.values()] == statuses


def test_the_aftermath_needs_a_holder_and_takes_a_prize_a_result_and_a_score(shot_down):
    url = form_url("battle.close")
    typed = {"wreck-u7": "taken", "result": "a rout", "score-f3": "5", "score-f2": "0"}
    assert "Who holds the field: Pick one." in problem(shot_down.submit("referee", url, typed))
    typed["holder"] = RED
    assert "What will happen" in words(shot_down.submit("referee", url, typed, "preview"))
    assert shot_down.head == 12
    shot_down.submit("referee", url, typed, "roll")
    assert shot_down.state.battles[BATTLE].scores == {BLUE: 0, RED: 5}
    assert "Red held the field. A rout." in shot_down.read("player", f"{BATTLE}/")
    assert "Red 1/1 5 Blue 0/1 0" in shot_down.read("player", "story/")
    assert shot_down.state.units[LANTERN].faction == RED

"""Full Thrust and the Babylon Project through their pages and the API, and their demos."""

import pytest
from django.db import transaction

from campaign import demo
from campaign.log.shelf import DatabaseShelf
from campaign.models import Campaign
from campaign.reading import Reader
from engine.core.rules import RULES
from tests.engine.full_thrust.scenes import gun
from tests.play import system
from tests.web.club import (
    API,
    BATTLE,
    BLUE,
    LANTERN,
    PAGES,
    RAIDER,
    RED,
    addresses,
    form_url,
    problem,
    text,
    words,
)

FIRE = form_url("ft.fire", LANTERN)
NEW_DESIGN = {"name": "Pike", "mass": 40, "hull": 12}


def test_the_fire_form_shows_the_odds_as_it_is_filled_in_and_writes_nothing(club):
    typed = {"target": RAIDER, "answer-range": "30", "answer-arc": "F", "look": "1"}
    shown = words(club["player"].post(FIRE, typed))
    assert "0.80 damage on average" in shown and "1+ 50%" in shown
    assert "reaches only 36 MU" in words(club["player"].post(FIRE, typed | {"answer-range": "37"}))
    assert "Give a target and a range" in words(
        club["player"].post(FIRE, typed | {"answer-range": "far"})
    )
    assert club.head == 10


def test_a_script_gets_exact_odds_but_no_closed_sheet(empty_club):
    club = empty_club.found("closed-books")
    shot = {"ship": LANTERN, "target": RAIDER, "range": "20"}
    found = club["player"].post(f"{API}odds/", shot, "application/json").json()
    assert (found["at_least"][0], found["firing"], found["sheet_known"]) == ("3/4", [1], False)
    assert club["opponent"].post(f"{API}odds/", shot, "application/json").status_code == 403


def systems_of(club, name):
    [design] = [each for each in club.state.designs.values() if each.name == name]
    return [
        (each.kind, each.rating, each.traits, each.shots, each.magazine)
        for each in design.blueprint.systems
    ]


def test_the_design_form_fits_anything_in_the_catalogue(club):
    rows = {
        "kind_0": "kgun:long",
        "class_0": 3,
        "kind_1": "salvo-launcher",
        "count_1": 2,
        "kind_2": "scatter-gun",
    }
    rows |= {
        "kind_10": "magazine:er",
        "class_10": 4,
        "kind_11": "ecm:area",
        "thrust": 5,
        "drives": 2,
        "ftl": "",
    }
    assert club.submit("referee", form_url("ft.design"), NEW_DESIGN | rows).status_code == 302
    assert systems_of(club, "Pike") == [
        ("kgun", 3, ("long",), None, None),
        *[("salvo-launcher", 0, (), None, 8)] * 2,
        ("scatter-gun", 0, (), 1, None),
        ("drive", 3, (), None, None),
        ("drive", 2, (), None, None),
        ("fire-control", 0, (), None, None),
        ("magazine", 0, ("er",), 4, None),
        ("ecm", 0, ("area",), None, None),
    ]


def test_a_weapon_without_its_class_is_named(club):
    response = club.submit("referee", form_url("ft.design"), NEW_DESIGN | {"kind_0": "kgun"})
    assert ("class of the k-gun" in problem(response), club.head) == (True, 10)


def test_a_salvo_is_launched_and_struck_from_the_battles_page(empty_club):
    club = empty_club.found(systems=[gun("salvo"), system("fire-control")])
    club.submit("player", form_url("ft.launch", LANTERN), {"answer-range": "20"})
    assert "Blue salvo 1 Strike" in club.read("player", f"{BATTLE}/")
    [marker] = club.state.components
    assert club["opponent"].get(form_url("ft.strike", marker)).status_code == 403
    club.submit("player", form_url("ft.strike", marker), {"targets": [RAIDER], "dice": "1 2"})
    assert club.state.units[RAIDER].sheet.hull_lost == 2


def seen_by_red(club, battle, since):
    """Every page, list and export, today and in the past, and each form about Red's own things."""
    known = Reader(club.campaign, "s5").state
    ids = [BLUE, battle, *known.units, *known.components]
    urls = addresses(seq=range(since, club.head + 1), id=ids)
    urls += [f"{url}?at={club.head - 1}&as=known" for url in addresses(id=[battle])]
    urls += [f"{PAGES}{battle}/?{query}" for query in ("replay=1", "replay=2", "after=")]
    urls += [f"{PAGES}history/?q={word}" for word in ("mine", "pulse", "deploys", "blip")]
    urls += [form_url(name, battle) for name in ("battle.plot", "b5.mine.lay")]
    return club.look_around("opponent", urls)


def plot(club, battle, **orders):
    for who, side in (("player", BLUE), ("opponent", RED)):
        own = [
            {"unit": id, "text": order}
            for id, order in orders.items()
            if club.state.units[id].faction == side
        ]
        if own:
            club.do("battle.plot", who=who, battle=battle, faction=side, orders=own)
    club.do(
        "battle.play-round", battle=battle, dice="61" * (club.state.battles[battle].phase == "")
    )


def in_the_fog(club, *, mass, shows, far):
    """Red sees one Blue ship in its third band, which shows a mass of 60, and not the other."""
    with transaction.atomic():
        club.found("closed-books")
        club.do("campaign.settings", values={"house.sensor.bands.on": True})
        near = club.ship("Decoy", BLUE, mass=mass, systems=[system("blip")])
        hidden, red = club.ship("Lurker", BLUE), club.ship("Rover", RED, systems=[])
        battle = club.make("b", "battle.open", name="Murk", units=[near, hidden, red], plotted=True)
        plot(
            club,
            battle,
            **{near: f"DEPLOY @0,-30 12 0; BLIP {shows}", hidden: far, red: "DEPLOY @0,30 6 0"},
        )
        plot(club, battle, **{hidden: "WAIT" if far == "WAIT" else "S1+2"})
        seen, own = seen_by_red(club, battle, 15), club.read("player", f"{battle}/")
        order = {"battle": battle, "faction": RED, "message": "Rover: RAM (Lurker)"}
        seen["refusal"] = (
            club["opponent"].post(f"{API}read-orders/", order, "application/json").json()
        )
        assert "about 60 mass" in club.read("opponent", f"{battle}/")
        transaction.set_rollback(True)
    return seen, own


def test_what_the_sensors_do_not_give_shows_on_no_route(empty_club):
    one, own_one = in_the_fog(empty_club, mass=42, shows=61, far="DEPLOY @60,-55 12 0")
    other, own_other = in_the_fog(empty_club, mass=77, shows=57, far="WAIT")
    assert own_one != own_other
    assert one == other


def ambush(club, *, pulses, mines):
    with transaction.atomic():
        club.found("babylon")
        bait, red = club.ship("Bait", BLUE, systems=[]), club.ship("Rover", RED, systems=[])
        club.submit(
            "referee",
            form_url("b5.q-ship.fit", bait),
            {"count_0": pulses, "class_0": 2, "groups": pulses},
        )
        battle = club.make("b", "battle.open", name="Trap", units=[bait, red], plotted=True)
        club.do("b5.terrain", battle=battle, terrain="cloud", x=40)
        club.submit(
            "player",
            form_url("b5.mine.lay", battle),
            {"faction": BLUE, "places": mines, "hidden": "on"},
        )
        plot(club, battle)
        plot(club, battle)
        seen, own = seen_by_red(club, battle, 13), club.read("player", f"{battle}/")
        transaction.set_rollback(True)
    return seen, own


def test_a_q_ship_and_hidden_mines_show_on_no_route(empty_club):
    (one, own_one), (other, own_other) = (
        ambush(empty_club, pulses=0, mines=""),
        ambush(empty_club, pulses=2, mines="0,0\n9,9"),
    )
    assert (
        "Hides Pulse battery 2" in own_other
        and "Blue hidden mine 2" in own_other
        and "Hides" not in own_one
    )
    assert one == other


def test_a_telepaths_death_is_in_the_roll_of_honour_with_its_die(empty_club):
    club = empty_club.found("babylon")
    ship, spider = club.ship("Vigil", BLUE), club.ship("Spider", RED, traits=["shadow"])
    ilse = club.make("p", "person.enlist", faction=BLUE, name="Ilse", post="telepath", unit=ship)
    club.do("battle.open", name="Dread", units=[ship, spider])
    club.submit("player", form_url("b5.telepath.freeze", ship), {"answer-range": "5", "dice": "6"})
    assert "Ilse" in club.read("spectator", "roster/", status="dead")
    career = club.read("spectator", f"{ilse}/")
    assert career.index("rolled 6") < career.index("joins Vigil")


def test_the_record_of_a_battle_in_fog_says_that_there_was_more_than_was_seen(empty_club):
    club = empty_club.found("closed-books")
    club.do("campaign.settings", values={"house.sensor.bands.on": True})
    ships = [club.ship("Lurker", BLUE), club.ship("Rover", RED)]
    battle = club.make("b", "battle.open", name="Murk", units=ships, plotted=True)
    club.do("battle.close", battle=battle, roll=True)
    theirs, whole = club.read("opponent", f"{battle}/"), club.read("referee", f"{battle}/")
    assert theirs.count("The fog hid its ships from you.") == 1
    assert "you know of no loss" in theirs
    assert "No ship was lost." in whole
    assert "The fog hid" not in whole


def share_cited(slug, *prefixes):
    demo._load(slug)
    shelf = DatabaseShelf(Campaign.objects.get(slug=slug))
    cited = {
        event.rule
        for entry in shelf.entries(1, shelf.head()[0])
        for play in entry.plays()
        for event in play.events
    }
    groups = ([id for id in RULES if id.startswith(prefix)] for prefix in prefixes)
    return min(len(cited & set(ids)) / len(ids) for ids in groups)


@pytest.mark.parametrize(
    ("slug", "prefixes"), [("demo", ("ft.", "house.")), ("demo-babylon", ("b5.",))]
)
def test_a_demo_cites_half_its_rules_and_its_plotted_battles_replay(empty_club, slug, prefixes):
    assert share_cited(slug, *prefixes) >= 0.5
    state = Reader(Campaign.objects.get(slug=slug), None).state
    open_books = [battle for battle in state.battles.values() if battle.plotted and not battle.fog]
    assert open_books
    for battle in open_books:
        assert 'class="token' in text(empty_club["visitor"].get(f"/c/{slug}/{battle.id}/?replay=2"))
    for id in state.components:
        assert empty_club["visitor"].get(f"/c/{slug}/{id}/", follow=True).status_code == 200

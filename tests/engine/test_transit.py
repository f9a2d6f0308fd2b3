import pytest

from engine.core.refusals import Invalid
from tests.engine.scenes import (
    advance,
    against,
    amend,
    charted,
    club,
    fitted,
    muster,
)
from tests.play import system


def send(game, to, force="Van", **fields):
    return game.do("force.move", force=force, to=to, **fields)


def where(game, unit="Lantern"):
    return game.state.name_of(game[unit].place or "")


def test_a_force_pays_days_and_fuel_for_each_leg_and_takes_where_it_lands():
    game = charted()
    send(game, "Reach", who="Ann")
    advance(game, 5)
    assert (where(game), game["Lantern"].fuel) == (None, 6)
    advance(game, 1)
    assert (where(game), game["Reach"].holder) == ("Reach", game["Blue"].id)


@pytest.mark.parametrize(("days", "fuel"), [(5, 3), (6, 6)])
def test_the_quickest_way_wins_and_then_the_cheapest(days, fuel):
    game = charted()
    game.do("route.add", place="Home", to="Reach", days=days, fuel=7)
    send(game, "Reach")
    advance(game)
    assert (where(game), game["Lantern"].fuel) == ("Reach", fuel)


def test_a_force_needs_fuel_for_the_whole_trip():
    with against("campaign.transit"):
        send(charted(tank=3), "Reach")


def test_a_ship_with_no_ftl_needs_a_gate():
    game = charted(systems=fitted())
    with against("campaign.transit"):
        send(game, "Gap")
    game.do("route.add", place="Home", to="Gap", days=1, gate=True)
    send(game, "Gap")
    advance(game, 1)
    assert where(game) == "Gap"


@pytest.mark.parametrize(
    ("command", "fields"),
    [("unit.salvage", {}), ("unit.adjust", {"status": "salvaged", "reason": "Club rule"})],
)
def test_a_tug_pays_for_both_and_keeps_its_tow_when_that_is_salvaged(command, fields):
    game = charted()
    game.ship("Tern", tank=4)
    amend(game, "Tern", status="stranded", fuel=0)
    muster(game, "Lantern", "Tern")
    send(game, "Gap")
    game.do(command, unit="Tern", **fields)
    advance(game)
    assert (where(game, "Tern"), game["Lantern"].fuel) == ("Gap", 6)


def test_a_meeting_stops_the_force_and_the_calendar_until_they_stand_down():
    game = charted()
    game.do("unit.deploy", place="Gap", units=["Raider"])
    send(game, "Reach")
    advance(game)
    assert (game.state.campaign.day, where(game), game["Gap"].holder) == (3, "Gap", None)
    with against("campaign.transit"):
        send(game, "Reach")
    game.do("place.stand-down", place="Gap")
    send(game, "Reach")


def test_a_force_with_no_ships_left_meets_nobody():
    game = charted()
    game.ship("Tern")
    game.do("unit.deploy", place="Gap", units=["Raider", "Tern"])
    send(game, "Gap")
    game.do("unit.deploy", place="Home", units=["Lantern"])
    advance(game)
    assert (game.state.campaign.day, game["Gap"].meeting) == (7, ())


def test_a_route_closed_ahead_halts_a_force_and_one_closed_under_it_does_not():
    game = charted()
    send(game, "Reach")
    for route in list(game.state.routes):
        game.do("route.close", route=route)
    advance(game)
    assert (where(game), game["Lantern"].fuel) == ("Gap", 8)
    with pytest.raises(Invalid):
        send(game, "Reach")


def test_a_squadron_goes_with_its_carrier_and_nowhere_else():
    game = charted(systems=[system("ftl"), system("hangar")])
    game.squadron("Kestrels", carrier="Lantern")
    game.ship("Tern", systems=[system("hangar")])
    game.do("unit.deploy", place="Reach", units=["Tern"])
    with pytest.raises(Invalid):
        game.do("unit.deploy", place="Reach", units=["Kestrels"])
    send(game, "Gap")
    with against("campaign.forces"):
        game.do("squadron.base", squadron="Kestrels", carrier="Tern")
    advance(game)
    assert where(game, "Kestrels") == "Gap"


def test_ships_in_transit_do_not_fight_and_ships_apart_form_no_force():
    game = charted()
    game.ship("Tern")
    game.do("unit.deploy", place="Gap", units=["Tern"])
    with pytest.raises(Invalid):
        game.do("force.form", faction="Blue", name="Rear", units=["Lantern", "Tern"])
    send(game, "Gap")
    with against("campaign.transit"):
        game.battle("Lantern", "Raider")


def test_a_place_can_be_renamed_and_handed_over_but_not_named_twice():
    game = charted()
    game.do("place.change", place="Gap", name="Narrows", x=1, y=2, holder="Red")
    assert (game["Narrows"].x, game["Narrows"].holder) == (1, game["Red"].id)
    with pytest.raises(Invalid):
        game.do("place.add", name="Narrows")
    with pytest.raises(Invalid, match="switched off"):
        club("battles-only").do("place.add", name="Home")

import pytest

from engine.core.refusals import Invalid
from tests.engine.scenes import (
    adjust,
    advance,
    amend,
    charted,
    faces,
    fitted,
    fleets,
    funds,
    officer,
    port,
)
from tests.play import system


def dock(game, *units):
    game.do("yard.queue", faction="Blue", units=list(units), who="Ann")


def crowded():
    """Lantern has Haven's one berth, and Tern waits."""
    game = charted()
    port(game, yard=True)
    game.set(**{"campaign.repair.berths": 1})
    game.ship("Tern")
    game.do("unit.deploy", place="Home", units=["Tern"])
    for ship in ("Lantern", "Tern"):
        adjust(game, ship, hull_lost=5)
        dock(game, ship)
    return game


def test_a_full_week_mends_a_die_of_hull_all_armour_and_systems_on_three():
    game = fleets(armour=[{"standard": 3}])
    game.do("resource.add", name="Credits", opening=20)
    adjust(game, "Lantern", hull_lost=5, armour_lost=3, failures={1: 1, 2: 2, 3: 1})
    dock(game, "Lantern")
    advance(game, 6)
    advance(game, 1, dice="4 323")
    sheet = game.sheet("Lantern")
    assert (sheet.hull_lost, sheet.armour_left, sheet.failures) == (1, 3, {1: 1, 2: 1})
    assert funds(game) == 20 - 4 - 3 - 2 * 2


def test_work_stops_where_the_money_does():
    game = fleets()
    game.do("resource.add", name="Credits", opening=2)
    adjust(game, "Lantern", hull_lost=5)
    dock(game, "Lantern")
    advance(game, dice="6")
    assert (game.sheet("Lantern").hull_lost, funds(game)) == (3, 0)


def test_a_mended_ship_gives_its_berth_to_the_next():
    game = crowded()
    advance(game, 14, dice="6 2")
    assert (game["Lantern"].dock, game.sheet("Tern").hull_lost) == (None, 3)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("yard.leave", {"unit": "Lantern"}),
        ("force.move", {"force": "Van", "to": "Gap"}),
        ("unit.deploy", {"place": "Gap", "units": ["Lantern"]}),
        ("unit.retire", {"unit": "Lantern", "reason": "Worn out"}),
        ("battle.open", {"name": "Battle", "units": ["Lantern"]}),
    ],
)
def test_however_a_berth_falls_free_the_next_ship_loses_no_time(command, fields):
    game = crowded()
    game.do(command, **fields)
    advance(game, dice="2")
    assert (game.sheet("Lantern").hull_lost, game.sheet("Tern").hull_lost) == (5, 3)


def test_a_yard_shot_to_half_its_hull_works_half_its_berths():
    game = crowded()
    game.set(**{"campaign.repair.berths": 2})
    advance(game, 1)
    adjust(game, "Haven", hull_lost=6)
    assert len(faces(advance(game, 7, roll=True))) == 1
    assert game.sheet("Tern").hull_lost == 5


def test_a_sound_ship_or_one_with_no_yard_at_hand_is_not_queued():
    game = charted()
    with pytest.raises(Invalid, match="needs no work"):
        dock(game, "Lantern")
    adjust(game, "Lantern", hull_lost=1)
    with pytest.raises(Invalid, match="no friendly yard"):
        dock(game, "Lantern")


def test_a_depot_gives_only_what_it_has():
    game = charted(systems=fitted(system("magazine", shots=4)))
    game.set(**{"campaign.rearm.fuel-intake": 0, "campaign.rearm.munitions-intake": 0})
    port(game, tank=5, depot=True, munitions=3)
    amend(game, "Lantern", fuel=1)
    adjust(game, "Lantern", shots_left={4: 0})
    advance(game)
    assert (game["Lantern"].fuel, game.sheet("Lantern").shots_missing()) == (6, 1)
    assert (game["Haven"].fuel, game["Haven"].facilities.munitions) == (0, 0)


def test_a_depot_restocks_each_turn_up_to_its_tank():
    game = charted()
    port(game, depot=True)
    amend(game, "Haven", fuel=15)
    advance(game, 14)
    assert (game["Haven"].fuel, game["Haven"].facilities.munitions) == (50, 4)


def test_with_no_map_a_carrier_takes_its_fighters_to_the_home_yard():
    game = fleets("battles-only", systems=[system("hangar")], tank=10)
    game.squadron("Kestrels", carrier="Lantern")
    amend(game, "Kestrels", ready=4, damaged=2)
    amend(game, "Lantern", fuel=0)
    with pytest.raises(Invalid):
        dock(game, "Kestrels")
    dock(game, "Lantern")
    advance(game)
    assert (game["Kestrels"].craft.ready, game["Lantern"].fuel, game["Lantern"].dock) == (
        6,
        10,
        None,
    )


@pytest.mark.parametrize(("place", "status"), [("Home", "fit"), ("Gap", "injured")])
def test_a_hospital_saves_three_days_a_turn_for_those_beside_it(place, status):
    game = charted()
    port(game, hospital=True)
    officer(game)
    game.do("unit.deploy", place=place, units=["Lantern"])
    game.do("person.adjust", person="Okoro", days_out=12, reason="A fall")
    advance(game, 9)
    assert game["Okoro"].status == status

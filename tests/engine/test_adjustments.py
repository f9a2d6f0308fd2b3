import pytest

from engine.core.refusals import Forbidden, Invalid
from tests.engine.scenes import (
    amend,
    charted,
    close,
    club,
    fleets,
    funds,
    officer,
    sortie,
)
from tests.play import system


def test_an_adjustment_is_a_referees_and_logs_its_reason_and_the_mistake():
    game = fleets(tank=10)
    with pytest.raises(Forbidden):
        amend(game, "Lantern", fuel=3, who="Ann")
    entry = amend(game, "Lantern", fuel=3, crew=25, kills=2, mistake=4)
    assert "entry 4. Reason: Club rule" in game.told(entry)[0]
    lantern = game["Lantern"]
    assert (lantern.fuel, lantern.kills, lantern.sheet.crew_factors) == (3, 2, 1)


@pytest.mark.parametrize("fields", [{"fuel": 11}, {"crew": 41}, {"ready": 1}])
def test_a_unit_cannot_be_given_more_than_it_holds(fields):
    with pytest.raises(Invalid):
        amend(fleets(tank=10), "Lantern", **fields)


def test_a_ship_that_changes_hands_leaves_its_people_squadrons_and_force_behind():
    game = charted(systems=[system("hangar")])
    officer(game)
    game.squadron("Kestrels", carrier="Lantern")
    amend(game, "Lantern", faction="Red")
    assert (game["Okoro"].unit, game["Kestrels"].carrier, game["Lantern"].force) == (None,) * 3


def test_a_pilot_listed_dead_by_mistake_comes_back_an_ace():
    game, [pilot] = sortie(size=1)
    game.do("pilot.hit", squadron="Kestrels", hits=1, dice="5")
    close(game)
    game.do(
        "person.adjust", person=pilot, standing="present", days_out=2, kills=5, reason="Misread"
    )
    assert (game[pilot].status, game[pilot].ace, game[pilot].sorties) == ("injured", True, 1)


@pytest.mark.parametrize(
    ("standing", "captor"),
    [("captured", None), ("captured", "Blue"), ("dead", "Red"), ("dead", "Blue"), ("adrift", None)],
)
def test_only_a_prisoner_has_a_captor_and_only_a_battle_sets_anyone_adrift(standing, captor):
    game = fleets()
    officer(game)
    with pytest.raises(Invalid):
        game.do("person.adjust", person="Okoro", standing=standing, captor=captor, reason="Why not")


def test_a_balance_is_set_by_booking_the_difference():
    game = club()
    game.do("resource.add", name="Credits", opening=10)
    entry = game.do("faction.adjust", faction="Blue", resource="Credits", balance=-2, reason="Fine")
    assert (funds(game), game.told(entry)[1]) == (-2, "Blue pays 12 Credits: an adjustment.")

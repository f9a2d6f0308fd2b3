import pytest

from engine.core.refusals import Invalid, Refusal
from tests.engine.scenes import against, close, club, duel, next_turn
from tests.play import cited


def run_dry():
    game = duel(tank=3)
    game.order("Lantern", "5+3")
    next_turn(game)
    return game


def test_fuel_burned_stays_burned_in_the_next_battle():
    game = duel(tank=10)
    assert "fuel.burn" in cited(game.order("Lantern", "8P2+4"))
    close(game)
    game.battle("Lantern", "Raider", name="Rematch")
    assert game["Lantern"].fuel == 4


def test_a_tank_of_three_cannot_pay_for_four_unless_overruled():
    game = duel(tank=3)
    with against("fuel.empty"):
        game.order("Lantern", "+4")
    game.order("Lantern", "+4", overrule="Fumes")
    assert game["Lantern"].fuel == 0
    game.order("Lantern", "hold")
    assert game["Lantern"].fuel == 3


def test_with_fuel_switched_off_a_tank_is_never_touched():
    game = duel("fleet-book", tank=3)
    game.order("Lantern", "+6")
    assert game["Lantern"].fuel == 3


def test_a_dry_ship_coasts_and_cannot_thrust_or_fire_beams():
    game = run_dry()
    with against("fuel.empty"):
        game.order("Lantern", "P1")
    with against("fuel.empty"):
        game.fire("Lantern", "Raider", dice="411")
    assert game.sheet("Lantern").speed == 8


def test_a_dry_ship_cannot_enter_its_beam_as_another_weapon():
    with pytest.raises(Refusal):
        run_dry().do("ft.fire-other", ship="Lantern", weapon=1, target="Raider", points=2)


def test_a_club_can_let_dry_ships_fire():
    game = run_dry()
    game.set(**{"fuel.empty.stops-beams": False})
    game.fire("Lantern", "Raider", dice="411")
    assert game.sheet("Raider").hull_lost == 1


@pytest.mark.parametrize(
    ("holder", "status"), [("Blue", "active"), ("Red", "stranded"), (None, "stranded")]
)
def test_a_dry_ship_is_stranded_unless_its_side_holds_the_field(holder, status):
    game = run_dry()
    close(game, holder)
    assert game["Lantern"].status == status


def test_a_tanker_fills_a_stranded_ship_and_no_fuel_is_made_or_lost():
    game = run_dry()
    close(game, "Red")
    with against("fuel.empty"):
        game.battle("Lantern", name="Rematch")
    game.ship("Oiler", tank=20)
    game.do("fuel.transfer", unit="Oiler", to="Lantern")
    assert (game["Oiler"].fuel, game["Lantern"].fuel, game["Lantern"].status) == (17, 3, "active")


def test_a_tanker_at_home_cannot_reach_a_ship_in_battle():
    game = run_dry()
    game.ship("Oiler", tank=20)
    with against("fuel.transfer"):
        game.do("fuel.transfer", unit="Oiler", to="Lantern")


@pytest.mark.parametrize(("in_oiler", "amount"), [(20, 4), (2, 3), (0, None)])
def test_a_transfer_must_fit_both_tanks(in_oiler, amount):
    game = club()
    for name, tank, fuel in [("Oiler", 20, in_oiler), ("Lantern", 5, 2)]:
        game.ship(name)
        game.do("fuel.fit-tanks", faction="Blue", units=[name], tank=tank, fuel=fuel)
    with pytest.raises(Invalid):
        game.do("fuel.transfer", unit="Oiler", to="Lantern", amount=amount)

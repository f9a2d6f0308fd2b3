import datetime

import pytest

from engine.core.refusals import Blocked, Forbidden, Invalid
from tests.engine.scenes import adjust, close, club, duel, sortie
from tests.play import system


def test_four_more_carriers_come_named_with_squadrons_and_named_pilots():
    game = club()
    design = game.ship("Ark", systems=[system("hangar")], fighters=[{}]).design
    game.do("unit.commission", who="Ann", design=design, number=4)
    assert len({unit.name for unit in game.state.units.values()}) == 10
    assert len({person.name for person in game.state.people.values()}) == 30


def test_once_the_campaign_is_under_way_only_a_referee_adds_ships():
    game = duel()
    with pytest.raises(Forbidden):
        game.do("unit.commission", who="Ann", design=game["Lantern"].design)


def test_the_log_says_when_a_referee_acts_for_a_player():
    game = duel()
    assert game.damage("Lantern", 1).play.acting_for == game["Blue"].id
    assert game.damage("Lantern", 1, who="Ann").play.acting_for is None


def test_spectators_and_those_who_left_write_nothing():
    game = duel()
    game.do("seat.open", name="Cy", as_role="spectator")
    game.do("seat.end", seat="Ann")
    for who in ("Cy", "Ann"):
        with pytest.raises(Forbidden):
            game.damage("Lantern", 1, who=who)


def test_the_last_referee_cannot_leave():
    with pytest.raises(Invalid, match="referee"):
        club().do("seat.end", seat="Referee")


def test_units_and_pilots_in_a_battle_are_locked():
    game, pilots = sortie()
    with pytest.raises(Invalid):
        game.battle("Raider", name="Elsewhere")
    with pytest.raises(Invalid):
        game.do("unit.retire", unit="Raider", reason="Sold")
    with pytest.raises(Invalid):
        game.do("person.assign", person=pilots[0])


def test_a_ship_that_left_the_table_cannot_be_fired_on():
    game = duel()
    game.do("battle.withdraw", unit="Raider", who="Bob")
    with pytest.raises(Invalid, match="left the table"):
        game.fire("Lantern", "Raider")


def test_the_captain_of_a_lost_ship_is_picked_up_by_the_winner():
    game = club()
    game.ship("Lantern")
    game.do("person.enlist", faction="Blue", name="Okoro", post="captain", unit="Lantern")
    game.battle("Lantern")
    game.damage("Lantern", 12)
    assert game["Okoro"].status == "adrift"
    close(game, dice="11 1")
    assert (game["Okoro"].status, game["Okoro"].unit) == ("fit", None)


def test_a_ship_joins_already_damaged_and_owes_no_check():
    game = duel()
    adjust(game, "Lantern", hull_lost=7, failures={2: 1})
    sheet = game.sheet("Lantern")
    assert (sheet.hull_lost, sheet.thrust, sheet.crew_factors, sheet.checks) == (7, 3, 1, ())


def test_an_adjustment_sent_as_json_names_systems_by_text_keys():
    game = duel()
    adjust(game, "Lantern", failures={"2": 1})
    assert game.sheet("Lantern").thrust == 3


@pytest.mark.parametrize(
    ("steps", "day", "turn"), [([None], 7, 2), ([3, None], 7, 2), ([20], 20, 3)]
)
def test_a_campaign_turn_is_seven_days(steps, day, turn):
    game = club()
    for days in steps:
        game.do("calendar.advance", days=days)
    campaign = game.state.campaign
    assert (campaign.day, campaign.turn) == (day, turn)
    assert campaign.date(day) == datetime.date(2200, 1, 1 + day)


def test_a_double_tap_advances_the_calendar_once():
    game = club()
    game.do("calendar.advance", from_day=0)
    with pytest.raises(Blocked):
        game.do("calendar.advance", from_day=0)


@pytest.mark.parametrize("name", ["Nul\x00", "Half\ud800", "", "blue"])
def test_a_name_that_cannot_be_stored_or_told_apart_is_invalid(name):
    with pytest.raises(Invalid):
        club().do("faction.add", name=name)

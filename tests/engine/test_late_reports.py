import pytest

from engine.core.history import History, ListShelf
from engine.core.refusals import Blocked, Invalid
from tests.engine.scenes import (
    advance,
    amend,
    fitted,
    fleets,
    report,
    row,
)
from tests.play import system


def late(game, *rows, day=0, **fields):
    sheets = {"name": "Skirmish", "units": list(rows), "holder": "Blue"}
    return game.do("battle.report-late", report=sheets, day=day, **fields)


def ruling(entry, remedy):
    return [{"play": entry.play.id, "remedy": remedy}]


def test_last_weeks_battle_takes_its_place_and_its_wounded_have_healed_since():
    game = fleets()
    advance(game)
    known = len(game.log)
    late(game, row("Lantern", {"hull_lost": 6}), dice="222")
    assert (game["Skirmish"].day, game["Lantern"].crew.fit) == (0, 30)
    assert game.history.state() == game.state
    assert not History(ListShelf(game.log), known).state().battles


def test_a_day_that_has_not_ended_takes_no_late_report():
    game = fleets()
    advance(game)
    with pytest.raises(Invalid):
        late(game, row("Lantern"), day=7)


@pytest.mark.parametrize(
    ("remedy", "lost", "fuel"), [("shift", 5, 4), ("answer", 3, 7), ("drop", 2, 7)]
)
def test_later_totals_that_would_hide_it_go_to_the_referee(remedy, lost, fuel):
    game = fleets(tank=10)
    advance(game)
    later = report(game, row("Lantern", {"hull_lost": 3}, fuel=7))
    earlier = row("Lantern", {"hull_lost": 2}, fuel=7)
    with pytest.raises(Blocked):
        late(game, earlier)
    late(game, earlier, rulings=ruling(later, remedy))
    assert (game.sheet("Lantern").hull_lost, game["Lantern"].fuel) == (lost, fuel)


def test_shifting_a_later_sheet_carries_its_salvos_and_systems_too():
    game = fleets(systems=fitted(system("magazine", shots=4)))
    advance(game)
    later = report(game, row("Lantern", {"shots_left": {4: 3}, "failures": {2: 1}}))
    earlier = row("Lantern", {"shots_left": {4: 2}, "failures": {2: 1}})
    late(game, earlier, rulings=ruling(later, "shift"))
    assert (game.sheet("Lantern").shots_spent, game.sheet("Lantern").thrust) == ({4: 3}, 0)


def test_a_ship_lost_last_week_cannot_have_fought_this_week():
    game = fleets()
    advance(game)
    later = report(game, row("Lantern", {"hull_lost": 1}))
    late(game, row("Lantern", fate="destroyed"), rulings=ruling(later, "drop"))
    assert [battle.name for battle in game.state.battles.values()] == ["Skirmish"]


def test_a_late_report_that_both_players_agreed_needs_no_ruling():
    game = fleets()
    advance(game)
    sheets = {"name": "Skirmish", "units": [row("Lantern", {"hull_lost": 2}), row("Raider")]}
    game.do("report.file", report=sheets, day=0, who="Ann")
    [filed] = game.state.reports
    game.do("report.confirm", report=filed, who="Bob")
    assert not game.state.battles
    game.do("battle.report-late", report=sheets | {"filed": filed}, day=0)
    assert game.sheet("Lantern").hull_lost == 2
    with pytest.raises(Invalid):
        game.do("battle.report-late", report=sheets | {"filed": filed}, day=0)


def test_the_totals_of_a_players_confirmed_report_do_not_swallow_an_earlier_battle():
    game = fleets()
    advance(game)
    sheets = {"name": "Battle", "units": [row("Lantern", {"hull_lost": 3}), row("Raider")]}
    filing = game.do("report.file", report=sheets, who="Ann")
    game.do("report.confirm", report="Battle", who="Bob")
    late(game, row("Lantern", {"hull_lost": 2}), rulings=ruling(filing, "shift"))
    assert game.sheet("Lantern").hull_lost == 5


def test_an_adjusted_fuel_gauge_does_not_swallow_an_earlier_battle():
    game = fleets(tank=10)
    advance(game)
    gauge = amend(game, "Lantern", fuel=8)
    late(game, row("Lantern", fuel=7), rulings=ruling(gauge, "shift"))
    assert game["Lantern"].fuel == 5

import pytest

from engine.core.refusals import Forbidden, Invalid
from tests.engine.scenes import (
    adjust,
    advance,
    against,
    amend,
    close,
    faces,
    fitted,
    fleets,
    report,
    row,
    sortie,
)
from tests.play import system

LAUNCHER = fitted(system("magazine", shots=4))
DRAW = {"name": "Battle", "units": [row("Lantern", {"hull_lost": 4}), row("Raider")]}


def file(game, **fields):
    return game.do("report.file", **{"who": "Ann", "report": DRAW} | fields)


def test_a_total_from_paper_does_not_count_old_damage_twice_or_invent_dice():
    game = fleets()
    adjust(game, "Lantern", hull_lost=2)
    entry = report(game, row("Lantern", {"hull_lost": 5}), row("Raider"))
    assert (game.sheet("Lantern").hull_lost, faces(entry), game["Battle"].closed) == (5, [], True)
    assert "Lantern loses 3 hull boxes." in game.told(entry)
    assert "Battle is entered from a report, which says nothing of Raider." in game.told(entry)


def test_a_report_for_24_ships_with_a_bad_last_row_writes_nothing():
    game = fleets()
    game.do("unit.commission", design=game["Lantern"].design, number=22)
    *good, last = game.state.units
    before = game.state.fork(), len(game.log)
    with pytest.raises(Invalid) as refused:
        report(game, *(row(id, {"hull_lost": 1}) for id in good), row(last, {"hull_lost": 13}))
    assert (len(good), refused.value.field) == (23, f"{last}-hull_lost")
    assert (game.state, len(game.log)) == before


def test_a_report_with_no_fighter_losses_leaves_every_pilot_fit():
    game = fleets()
    pilots = game.squadron("Kestrels")
    report(game, row("Kestrels", fate="survived"), row("Raider"), holder="Red")
    assert {(game[id].status, game[id].sorties) for id in pilots} == {("fit", 1)}


def test_a_damaged_drive_spent_salvos_and_fuel_carry_into_the_next_battle():
    game = fleets(systems=LAUNCHER, tank=10)
    report(game, row("Lantern", {"failures": {2: 1}, "shots_left": {4: 1}}, fuel=6))
    advance(game)
    game.battle("Lantern", name="Second")
    sheet = game.sheet("Lantern")
    assert (sheet.thrust, sheet.shots_left(sheet.system(4)), game["Lantern"].fuel) == (3, 1, 6)


def test_a_battle_ends_the_same_from_the_table_and_from_paper():
    played, reported = fleets(tank=10), fleets(tank=10)
    played.battle("Lantern", "Raider")
    played.order("Lantern", "+4")
    played.damage("Lantern", 7)
    played.do("ft.threshold", ship="Lantern", dice="611")
    close(played, dice="123")
    sheet = row("Lantern", {"hull_lost": 7, "failures": {1: 1}}, fuel=6)
    report(reported, sheet, row("Raider"), holder="Blue", dice="123")
    assert played.state.units == reported.state.units


def test_only_the_fates_that_a_report_leaves_open_are_rolled():
    game = fleets()
    first, *_, last = game.squadron("Kestrels")
    named = [{"pilot": first, "grade": 5, "kills": 2}]
    report(game, row("Kestrels", fighters_hit=2, pilots=named), holder="Blue", dice="2")
    assert (game[first].status, game[first].kills, game[last].status) == ("dead", 2, "fit")
    assert (game["Kestrels"].craft.ready, game["Kestrels"].craft.damaged) == (4, 1)


@pytest.mark.parametrize(
    "rows",
    [
        [row("Lantern"), row("Lantern")],
        [row("Lantern", {"hull_lost": 12}, fate="survived")],
        [row("Lantern", fuel=11)],
        [row("Lantern", fighters_hit=1)],
        [row("Kestrels", fighters_hit=7)],
        [row("Kestrels", {"hull_lost": 1})],
    ],
)
def test_a_sheet_that_cannot_be_is_invalid(rows):
    game = fleets(tank=10)
    game.squadron("Kestrels")
    with pytest.raises(Invalid):
        report(game, *rows)


def test_a_ship_cannot_end_a_battle_with_more_fuel_than_it_brought():
    game = fleets(tank=10)
    amend(game, "Lantern", fuel=4)
    with against("campaign.report"):
        report(game, row("Lantern", fuel=5))


def test_copying_the_sheets_mid_battle_logs_only_what_is_new():
    game, _ = sortie()
    game.damage("Raider", 2)
    game.do("pilot.hit", squadron="Kestrels", hits=1, dice="2")
    rows = [row("Kestrels", fighters_hit=2), row("Raider", {"hull_lost": 5}, fate="withdrew")]
    game.do("battle.copy-sheets", battle="Battle", units=rows)
    assert (game["Kestrels"].craft.ready, game.sheet("Raider").hull_lost) == (3, 5)
    assert (game["Battle"].closed, game["Battle"].withdrawn) == (False, (game["Raider"].id,))


@pytest.mark.parametrize("confirmer", ["Bob", None])
def test_a_players_report_counts_once_the_opponent_or_a_referee_confirms(confirmer):
    game = fleets()
    file(game)
    [filed] = game.state.reports
    with pytest.raises(Invalid):
        game.do("report.confirm", report=filed, who="Ann")
    assert game.sheet("Lantern").hull_lost == 0
    game.do("report.confirm", report=filed, who=confirmer)
    assert game.sheet("Lantern").hull_lost == 4
    with pytest.raises(Invalid):
        game.do("report.confirm", report=filed)


def test_a_report_that_is_turned_down_is_gone():
    game = fleets()
    file(game)
    game.do("report.reject", report="Battle", who="Bob", reason="It was five")
    assert not game.state.reports
    assert not game.state.battles


def test_no_report_is_filed_for_tomorrow_for_others_or_with_closed_books():
    with pytest.raises(Invalid):
        file(fleets(), day=1)
    with pytest.raises(Forbidden):
        file(fleets(), report={"name": "Battle", "units": [row("Raider")]})
    with pytest.raises(Forbidden):
        file(fleets("closed-books"))


def test_only_those_who_fought_write_a_battle_up():
    game = fleets()
    report(game, row("Lantern"))
    entry = game.do("battle.write-up", battle="Battle", text="A *quiet* day.", who="Ann")
    assert game.told(entry) == ["Ann writes up Battle."]
    with pytest.raises(Forbidden):
        game.do("battle.write-up", battle="Battle", text="Hearsay.", who="Bob")

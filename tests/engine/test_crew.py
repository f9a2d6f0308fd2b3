import pytest

from tests.engine.scenes import (
    advance,
    amend,
    books,
    close,
    fleets,
    officer,
    report,
    row,
)


def mauled(points):
    """Lantern has a crew factor in box 6 and in box 12, and Okoro in command."""
    game = fleets()
    officer(game)
    game.battle("Lantern", "Raider")
    game.do("battle.copy-sheets", battle="Battle", units=[row("Lantern", {"hull_lost": points})])
    return game


def test_of_a_lost_factor_half_die_and_half_come_back_on_their_day():
    game = mauled(6)
    close(game, dice="234 5")
    assert (game["Lantern"].crew.fit, books(game).crew_dead, game["Okoro"].status) == (
        20,
        10,
        "fit",
    )
    advance(game, 8)
    assert game["Lantern"].crew.fit == 20
    advance(game, 1)
    assert (game["Lantern"].crew.fit, game.sheet("Lantern").crew_factors) == (30, 1)


@pytest.mark.parametrize(("dice", "status"), [("2", "fit"), ("3 111", "injured"), ("5", "dead")])
def test_an_officer_who_rolls_a_six_rolls_a_grade(dice, status):
    game = mauled(6)
    close(game, dice=f"111 6 {dice}")
    assert game["Okoro"].status == status


@pytest.mark.parametrize(
    ("holder", "terms", "reserve", "held", "missing", "dead"),
    [
        ("Blue", "take", 20, 0, 0, 20),
        ("Red", "take", 0, 20, 0, 20),
        ("Red", "kill", 0, 0, 0, 40),
        (None, "take", 0, 0, 20, 20),
    ],
)
def test_all_forty_of_a_wrecks_crew_are_accounted_for(holder, terms, reserve, held, missing, dead):
    game = mauled(12)
    close(game, holder, terms=terms, dice="11 1")
    blue = books(game)
    assert (blue.reserve_crew, blue.crew_missing, blue.crew_dead) == (reserve, missing, dead)
    assert (sum(books(game, "Red").prisoners.values()), game["Lantern"].crew.alive) == (held, 0)


def test_an_explosion_kills_the_headcount_and_adds_three_to_an_officers_grade():
    game = mauled(12)
    close(game, wrecks=[{"unit": "Lantern", "disposal": "exploded"}], dice="11 2")
    assert (books(game).crew_dead, game["Okoro"].status) == (40, "dead")


def test_with_casualties_switched_off_nobody_rolls_or_dies():
    game = mauled(6)
    game.set(**{"crew.casualties.on": False})
    close(game)
    assert (game["Battle"].closed, books(game).crew_dead) == (True, 0)


def test_a_report_that_gives_back_a_crew_factor_gives_back_its_people():
    game = fleets()
    amend(game, "Lantern", crew=20)
    report(game, row("Lantern", {"crew_lost": 0}))
    assert game["Lantern"].crew.fit == 40


def test_the_crew_of_a_ship_taken_out_of_service_join_the_reserve():
    game = fleets()
    game.do("unit.retire", unit="Lantern", reason="Worn out")
    assert (books(game).reserve_crew, game["Lantern"].crew.alive) == (40, 0)

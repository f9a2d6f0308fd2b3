import pytest

from engine.core.refusals import Invalid
from tests.engine.scenes import against, close, club, sortie


def hit(game, hits=1, **fields):
    return game.do("pilot.hit", squadron="Kestrels", hits=hits, **fields)


@pytest.mark.parametrize(
    ("fighter", "weapon", "face", "grade", "repairable"),
    [
        *(({}, "ordinary", face, face, face in (1, 3, 5)) for face in range(1, 7)),
        ({"model": "interceptor"}, "ordinary", 5, 4, True),
        ({"mods": ["agile"]}, "ordinary", 1, 1, True),
        ({"model": "interceptor", "mods": ["heavy"]}, "ordinary", 6, 5, False),
        ({}, "plasma", 4, 5, True),
        ({}, "kravak", 6, 6, False),
        ({"mods": ["heavy"]}, "kravak", 4, 4, True),
    ],
)
def test_one_die_settles_both_pilot_and_craft(fighter, weapon, face, grade, repairable):
    game, pilots = sortie(**fighter)
    entry = hit(game, pilots=[pilots[0]], weapon=weapon, dice=str(face))
    assert [event.grade for event in entry.play.events if hasattr(event, "grade")] == [grade]
    close(game, roll=True)
    assert game[pilots[0]].status == ["fit", "injured", "dead"][(grade - 1) // 2]
    assert (game["Kestrels"].craft.ready, game["Kestrels"].craft.damaged) == (5, repairable)


def test_nine_fates_put_off_are_entered_as_one_string():
    game, pilots = sortie(size=9)
    hit(game, 9, pilots=pilots, later=True)
    game.do("pilot.fates", battle="Battle", dice="461325512")
    close(game, dice="11 111")
    statuses = " ".join(game[pilot].status for pilot in pilots)
    assert statuses == "injured dead fit injured fit dead dead fit fit"
    assert game["Kestrels"].craft.damaged == 5


def test_a_battle_with_no_losses_leaves_every_pilot_fit_with_one_sortie():
    game, pilots = sortie()
    close(game, None)
    assert {(game[pilot].status, game[pilot].sorties) for pilot in pilots} == {("fit", 1)}


@pytest.mark.parametrize(
    ("holder", "terms", "status", "craft_back"),
    [
        ("Blue", "kill", "fit", 1),
        ("Red", "take", "captured", 0),
        ("Red", "free", "fit", 1),
        ("Red", "leave", "missing", 0),
        ("Red", "kill", "dead", 0),
        (None, "free", "missing", 0),
    ],
)
def test_whoever_holds_the_field_decides_a_survivors_lot(holder, terms, status, craft_back):
    game, [pilot] = sortie(size=1)
    hit(game, dice="1")
    assert game[pilot].status == "adrift"
    close(game, holder, terms=terms)
    assert (game[pilot].status, game["Kestrels"].craft.damaged) == (status, craft_back)


@pytest.mark.parametrize(("finder", "status"), [("Blue", "injured"), ("Red", "captured")])
def test_a_missing_pilot_is_found_later_and_only_then_sees_a_doctor(finder, status):
    game, [pilot] = sortie(size=1)
    hit(game, dice="3")
    close(game, None)
    game.do("calendar.advance", days=10)
    game.do("person.find", person=pilot, by=finder, dice="123")
    assert (game[pilot].status, game[pilot].wound.back_on_day) == (status, 16)


@pytest.mark.parametrize(("fate", "time_out", "days"), [("3", "245", 11), ("4", "23", 35)])
def test_the_injured_return_on_their_day_and_not_before(fate, time_out, days):
    game, [pilot] = sortie(size=1)
    hit(game, later=True)
    close(game, dice=fate + time_out)
    game.do("calendar.advance", days=days - 1)
    assert game[pilot].status == "injured"
    game.do("calendar.advance", days=1)
    assert game[pilot].status == "fit"


def test_an_injured_pilot_neither_flies_nor_takes_a_new_posting():
    game, pilots = sortie(size=3)
    hit(game, pilots=[pilots[0]], dice="3")
    close(game, dice="666")
    game.squadron("Merlins", size=1)
    with against("pilot.recovery"):
        game.do("person.assign", person=pilots[0], unit="Merlins")
    game.battle("Kestrels", "Raider", name="Rematch")
    assert [game[pilot].sorties for pilot in pilots] == [1, 2, 2]


def test_the_fifth_kill_makes_an_ace():
    game = club()
    game.squadron("Kestrels")
    [hunter] = game.squadron("Wolves", "Red", size=1)
    game.battle("Kestrels", "Wolves")
    hit(game, 4, by=hunter, later=True)
    assert not game[hunter].ace
    hit(game, 1, by=hunter, later=True)
    assert (game[hunter].ace, game[hunter].kills, game["Wolves"].kills) == (True, 5, 5)


@pytest.mark.parametrize("fields", [{"hits": 7}, {"hits": None}, {"by": "Kestrels"}])
def test_an_impossible_loss_is_invalid(fields):
    game, _ = sortie()
    with pytest.raises(Invalid):
        hit(game, **fields)

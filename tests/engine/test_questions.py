import pytest

from engine.core.refusals import Blocked, Forbidden, Invalid
from tests.engine.scenes import close, duel, faces, next_turn, sortie


def take_aim(game, **fields):
    return game.do("ft.fire", ship="Lantern", target="Raider", **fields)


def test_a_shot_asks_for_range_arc_dice_and_rerolls_and_lands_only_at_the_end():
    game = duel()
    before = game.state.units
    entry = take_aim(game)
    for asking, reply in [
        ("distance", {"answers": {"range": 9}}),
        ("choice", {"answers": {"arc": "F"}}),
        ("dice", {"dice": "456"}),
        ("dice", {"dice": "6"}),
        ("dice", {"dice": "4"}),
    ]:
        assert (entry.play.question.asking, game.state.units) == (asking, before)
        entry = game.answer(entry, **reply)
    assert (game.sheet("Raider").hull_lost, game.state.waiting) == (7, {})


def test_a_question_survives_a_restart():
    game = duel()
    entry = game.fire("Lantern", "Raider", dice="456")
    game.state = game.history.state()
    game.answer(entry, dice="1")
    assert game.sheet("Raider").hull_lost == 4


def test_a_question_holds_up_its_own_battle_and_nothing_else():
    game = duel()
    take_aim(game)
    with pytest.raises(Blocked):
        next_turn(game)
    game.ship("Picket")
    game.battle("Picket", name="Sideshow")
    game.damage("Picket", 1)
    game.do("calendar.advance")
    assert (game.sheet("Picket").hull_lost, game.state.campaign.day) == (1, 7)


def test_a_question_outside_any_battle_holds_up_the_calendar():
    game, [pilot] = sortie(size=1)
    game.do("pilot.hit", squadron="Kestrels", hits=1, dice="3")
    close(game, None)
    game.do("person.find", person=pilot, by="Blue")
    with pytest.raises(Blocked):
        game.do("calendar.advance")


@pytest.mark.parametrize("dice", ["457", "450", "45", "4551", "4x5"])
def test_dice_that_do_not_fit_the_question_write_nothing(dice):
    game = duel()
    entries = len(game.log)
    with pytest.raises(Invalid) as refused:
        game.fire("Lantern", "Raider", dice=dice)
    assert (refused.value.field, len(game.log)) == ("dice", entries)


def test_the_opponent_cannot_answer_for_a_ship():
    game = duel()
    entry = game.fire("Lantern", "Raider", who="Ann")
    with pytest.raises(Forbidden):
        game.answer(entry, who="Bob", dice="111")


def test_a_second_phone_cannot_answer_a_question_that_has_moved_on():
    game = duel()
    entry = game.fire("Lantern", "Raider", 30)
    game.answer(entry, asked=2, dice="6")
    with pytest.raises(Blocked):
        game.answer(entry, asked=2, dice="6")


def test_only_a_referee_cancels_and_the_dice_stay_on_record():
    game = duel()
    asked = game.fire("Lantern", "Raider", who="Ann", dice="456")
    with pytest.raises(Forbidden):
        game.do("question.cancel", who="Ann", play=asked.play.id, reason="Oops")
    entry = game.do("question.cancel", play=asked.play.id, reason="Wrong ship")
    assert (faces(entry), game.sheet("Raider").hull_lost, game.state.waiting) == ([4, 5, 6], 0, {})


def test_a_stray_answer_does_not_throw_away_a_players_shot():
    game = duel()
    entry = game.fire("Lantern", "Raider", who="Ann", dice="116")
    try:
        entry = game.answer(entry, who="Ann", roll=True, answers={"rnage": 9})
    except Invalid:
        assert game.state.waiting
    assert not entry.play.abandoned

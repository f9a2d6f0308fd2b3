"""With closed books, Bob must not be able to tell two of Ann's fleets apart."""

import pytest

from engine.core.refusals import Refusal
from engine.core.telling import tell_entry
from engine.core.view import view, view_entry, view_play
from tests.engine.scenes import (
    adjust,
    advance,
    amend,
    charted,
    close,
    club,
    duel,
    faces,
    fitted,
    next_turn,
    port,
    sortie,
)
from tests.play import beam, system

CLOSED = "closed-books"


def seen_by_red(game):
    red = game["Red"].id
    state = view(game.state, red)
    told = [tell_entry(entry, red, state.name_of) for entry in game.log]
    return told, [view_entry(entry, red) for entry in game.log], state


def read_by_red(game):
    return " ".join(line.text for lines in seen_by_red(game)[0] for line in lines)


def refusal_of(move):
    with pytest.raises(Refusal) as refused:
        move()
    return refused.value.code, refused.value.message


@pytest.mark.parametrize(
    "secret",
    [
        {"hull": 30},
        {"tank": 9},
        {"armour": [{"standard": 4}]},
        {"systems": fitted(system("screen"))},
    ],
)
def test_two_campaigns_that_differ_in_a_secret_look_the_same(secret):
    games = duel(CLOSED), duel(CLOSED, **secret)
    for game in games:
        game.order("Lantern", "8+2", who="Ann")
        game.fire("Raider", "Lantern", who="Bob", dice="441")
        game.undo(game.damage("Lantern", 5, who="Ann"), who="Ann")
        next_turn(game, who="Bob")
        close(game)
    assert games[0].state != games[1].state
    assert seen_by_red(games[0]) == seen_by_red(games[1])


def test_an_owner_sees_the_sheet_and_with_open_books_so_does_everyone():
    closed, opened = duel(CLOSED), duel()
    lantern, blue, red = (closed[name].id for name in ("Lantern", "Blue", "Red"))
    assert view(closed.state, blue).units[lantern].sheet
    assert view(closed.state, red).units[lantern].sheet is None
    assert view(closed.state, "public").units[lantern].sheet is None
    assert view(opened.state, "public").units[lantern].sheet


def test_an_open_question_does_not_show_how_many_systems_are_checking():
    games = duel(CLOSED), duel(CLOSED, systems=fitted(system("screen")))
    for game in games:
        game.damage("Lantern", 3, who="Ann")
        game.do("ft.threshold", ship="Lantern", who="Ann")
    assert seen_by_red(games[0]) == seen_by_red(games[1])


def test_an_enemy_pilot_is_refused_just_like_one_who_does_not_exist():
    game, pilots = sortie(CLOSED)

    def rename(id):
        code, message = refusal_of(lambda: game.do("person.rename", who="Bob", person=id, name="X"))
        return code, message.replace(id, "")

    assert rename(pilots[0]) == rename("p999")


def test_an_overruled_order_does_not_tell_the_enemy_what_is_in_the_tank():
    game = duel(CLOSED, tank=3)
    game.order("Lantern", "+4", overrule="Fumes")
    assert "has 3" not in read_by_red(game)


def test_an_overruled_launch_does_not_tell_the_enemy_that_the_bay_is_out():
    game = club(CLOSED)
    game.ship("Lantern", systems=[system("hangar")])
    game.squadron("Kestrels", carrier="Lantern")
    adjust(game, "Lantern", failures={1: 1})
    game.battle("Lantern", "Kestrels", overrule="They use the boat deck")
    assert "is out" not in read_by_red(game)


def test_a_shot_refused_after_a_server_roll_does_not_name_the_battery_to_the_enemy():
    game = duel(CLOSED, systems=fitted(weapons=[beam(4)]))
    game.fire("Lantern", "Raider", arc="AS/A", batteries=[1], roll=True, who="Ann")
    assert "Beam 4" not in read_by_red(game)


def test_a_players_own_server_roll_does_not_count_the_enemys_dice():
    games = duel(CLOSED), duel(CLOSED, systems=fitted(system("screen")))
    draws = []
    for game in games:
        for ship, who in [("Lantern", "Ann"), ("Raider", "Bob")]:
            game.damage(ship, 3, who=who)
            entry = game.do("ft.threshold", ship=ship, who=who, roll=True)
        draws.append(view_play(entry.play, game["Red"].id).answers[0].draw)
    assert draws[0] == draws[1]


def test_closing_a_battle_does_not_publish_the_secret_behind_hidden_rolls():
    game = duel(CLOSED)
    game.damage("Lantern", 3, who="Ann")
    hidden = game.do("ft.threshold", ship="Lantern", who="Ann", roll=True)
    unrevealed = {cup.secret.hex() for cup in game.cups.values() if cup.counter}
    assert len(faces(hidden)) == 3
    assert unrevealed.isdisjoint(view_entry(close(game), game["Red"].id).reveals)


def test_closing_a_battle_does_not_show_that_the_winner_ran_dry():
    games = duel(CLOSED, tank=3), duel(CLOSED, tank=9)
    for game in games:
        game.order("Lantern", "+3", who="Ann")
        close(game)
    assert seen_by_red(games[0]) == seen_by_red(games[1])


def test_a_stray_die_at_the_end_of_a_turn_does_not_count_the_enemys_lost_armour():
    def stray_die(points):
        game = duel(CLOSED, armour=[{"regenerative": 5}])
        game.damage("Lantern", points, who="Ann")
        return refusal_of(lambda: next_turn(game, who="Bob", dice="1"))

    assert stray_die(2) == stray_die(4)


def test_a_refusal_tells_a_referee_without_sight_nothing_about_the_enemy():
    def ordered(tank):
        game = duel(CLOSED, tank=tank)
        game.do("seat.change", seat="Bob", name="Bob", as_role="referee", faction="Red")
        game.do("seat.sight", who="Bob", blind=True)
        return refusal_of(lambda: game.order("Lantern", "+6", who="Bob"))

    assert ordered(2) == ordered(3)


def test_a_player_can_read_back_their_own_shot_and_its_dice():
    game = duel(CLOSED)
    play = game.fire("Lantern", "Raider", who="Ann", dice="451").play
    seen = view_play(play, game["Blue"].id)
    assert (seen.command, seen.answers) == (play.command, play.answers)


def test_a_captor_knows_whom_they_hold():
    game, [pilot] = sortie(CLOSED, size=1)
    game.do("pilot.hit", squadron="Kestrels", hits=1, dice="1")
    close(game, "Red", terms="take")
    assert pilot in view(game.state, game["Red"].id).people


def in_the_dark():
    """Movement is hidden, and no place changes hands, since that would be public."""
    game = charted(CLOSED)
    game.do("campaign.describe", name="Test", closed_books=True, hidden_movement=True)
    game.set(**{"campaign.transit.arrival-takes": False})
    return game


@pytest.mark.parametrize("days", [2, 4, 7])
def test_two_campaigns_that_differ_in_where_a_force_went_look_the_same(days):
    games = in_the_dark(), in_the_dark()
    for game, to in zip(games, ["Gap", "Reach"], strict=True):
        game.do("force.move", force="Van", to=to, who="Ann")
        advance(game, days)
    assert games[0].state != games[1].state
    assert seen_by_red(games[0]) == seen_by_red(games[1])


def test_a_week_of_repairs_and_spending_looks_the_same_whatever_it_held():
    games = in_the_dark(), in_the_dark()
    for game, boxes in zip(games, [1, 9], strict=True):
        game.do("resource.add", name="Credits", opening=20)
        port(game, yard=True, depot=True)
        adjust(game, "Lantern", hull_lost=boxes)
        amend(game, "Lantern", fuel=boxes)
        game.do("yard.queue", faction="Blue", units=["Lantern"], who="Ann")
        advance(game, 14, roll=True)
    assert seen_by_red(games[0]) == seen_by_red(games[1])


def test_a_hidden_force_is_seen_only_while_it_has_ships_beside_yours():
    game = in_the_dark()
    lantern, van = game["Lantern"].id, game["Van"].id
    assert seen_by_red(game)[2].units[lantern].place is None
    game.do("unit.deploy", place="Home", units=["Raider"])
    assert seen_by_red(game)[2].units[lantern].force in seen_by_red(game)[2].forces
    game.do("unit.deploy", place="Gap", units=["Lantern"])
    assert seen_by_red(game)[2].units[lantern].place is None
    assert van not in seen_by_red(game)[2].forces

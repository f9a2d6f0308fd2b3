"""Loading, launching and opening pods, and hits on them. Barge has defence 2A."""

import pytest
from msgspec import to_builtins

from engine.core.audit import audit
from engine.core.refusals import Blocked, Invalid
from engine.core.sentences import plain
from engine.core.verify import Checker
from tests.engine.sf3d.scenes import (
    ANYWHERE,
    ARMED,
    BOAT,
    DECOYS,
    against,
    at_table,
    fire,
    has_left,
    loaded,
    needed,
    next_turn,
    pilot_of,
    play,
    plotted,
    suits,
    where,
    write,
)
from tests.play import cited

LARGE, SPACE = {"sort": "large-suit"}, {"sort": "space-unit"}


def launch(game, *cargo, **more):
    return game.do("sf3d.launch", boat="Barge", cargo=list(cargo), **more)


@pytest.mark.parametrize("cargo", [suits(1), suits(6), {"Ox": LARGE}, {"Ray": SPACE}])
def test_what_a_boat_can_carry(cargo):
    game = at_table({"Barge": BOAT} | cargo)
    entry = game.do("sf3d.load", who="Ann", boat="Barge", cargo=list(cargo))
    assert cited(entry) == {"sf3d.boat.load"}


@pytest.mark.parametrize(
    ("cargo", "why"),
    [
        (suits(7), "room for 6 pods, not 7"),
        (suits(6) | {"Fluff": DECOYS}, "room for 6 pods, not 7"),
        ({"Ox": LARGE, "Ash": {}}, "takes a whole boat"),
        ({"Ash": {}, "Ray": SPACE}, "takes a whole boat"),
        ({"Dart": {"sort": "interceptor"}}, "no boat can carry"),
    ],
)
def test_what_it_cannot(cargo, why):
    with against("sf3d.boat.load", why):
        loaded(cargo)


def test_a_boat_takes_no_enemy_and_nothing_after_turn_1():
    game = at_table({"Barge": BOAT, "Ash": {}})
    with pytest.raises(Invalid, match="not on the side of Barge"):
        game.do("sf3d.load", boat="Barge", cargo=["Wasp"])
    next_turn(game)
    with against("sf3d.boat.load", "in turn 1"):
        game.do("sf3d.load", boat="Barge", cargo=["Ash"])


def cannot_act(game, rule, unit="Ash"):
    for command, fields in (
        ("sf3d.thrust", {"points": 1}),
        ("sf3d.fire", {"target": "Wasp", "hexes": 1}),
        ("sf3d.equipment", {}),
    ):
        with against(rule):
            game.do(command, unit=unit, **fields)


def test_a_suit_acts_only_from_the_turn_after_its_pod_is_opened():
    game = loaded({"Ash": ARMED})
    cannot_act(game, "sf3d.boat.load")
    with pytest.raises(Invalid, match="Fire at the boat"):
        fire(game, "Ash", "11")
    with pytest.raises(Invalid, match="not in a pod that has been launched"):
        game.do("sf3d.open", pod="Ash")
    launch(game, "Ash")
    next_turn(game)
    cannot_act(game, "sf3d.pod.open")
    assert cited(game.do("sf3d.open", who="Ann", pod="Ash")) == {"sf3d.pod.open"}
    cannot_act(game, "sf3d.pod.open")
    next_turn(game)
    game.do("sf3d.thrust", unit="Ash", points=1)
    assert needed(fire(game, "Wasp", "66", unit="Ash")) == [10]


@pytest.mark.parametrize(
    ("pods", "groups"), [(1, [1]), (2, [2]), (3, [3]), (4, [1, 3]), (5, [2, 3]), (6, [3, 3])]
)
def test_pods_go_in_threes_with_the_odd_ones_first(pods, groups):
    game, aboard = loaded(suits(pods)), list(suits(pods))
    for size in groups:
        for wrong in set(range(1, len(aboard) + 1)) - {size}:
            with against("sf3d.pod.launch", f"launches {size} at once"):
                launch(game, *aboard[:wrong])
        assert cited(launch(game, *aboard[:size])) == {"sf3d.pod.launch"}
        aboard = aboard[size:]
        next_turn(game)
    with pytest.raises(Invalid, match="nothing aboard"):
        launch(game, "Ash")


def test_one_group_a_turn_is_a_setting():
    game = loaded(suits(4))
    launch(game, "Elm")
    with against("sf3d.pod.launch", "already launched"):
        launch(game, "Ash", "Birch", "Cedar")
    settings = ANYWHERE | {"sf3d.pod.launch.one-group": False}
    game = plotted({"Barge": BOAT} | suits(4), settings=settings, Barge="LOAD")
    told = game.told(play(game, Barge="LAUNCH; LAUNCH"))
    assert "Barge launches Ash, Birch, Cedar and Elm." in told


def test_pods_stay_in_the_boats_hex_and_then_drift_on_its_old_vector():
    game = plotted({"Barge": BOAT} | suits(5), Barge="AT @10,18; N 1; LOAD")
    assert game["Ash"].position is None
    assert "Barge launches Elm and Ash." in game.told(play(game, Barge="N 1; LAUNCH (Elm)"))
    assert where(game, "Ash") == where(game, "Barge") == "10,16, facing N, moving N 2"
    with against("sf3d.pod.open", "still in its pod"):
        write(game, "Ash", "N 1")
    play(game, Barge="S 2", Ash="OPEN")
    assert where(game, "Barge") == "10,16, facing N, at rest"
    assert where(game, "Ash") == where(game, "Elm") == "10,14, facing N, moving N 2"
    play(game, Ash="N 1")
    assert (where(game, "Ash"), game["Ash"].fuel) == ("10,11, facing N, moving N 3", 9)


def test_a_pod_can_be_opened_in_the_turn_of_its_launch_but_does_not_fire():
    game = plotted({"Barge": BOAT, "Ash": ARMED}, Barge="AT @9,9; LOAD (Ash)", Wasp="AT @9,8")
    write(game, "Barge", "LAUNCH", pile="standing")
    write(game, "Ash", "OPEN", pile="standing")
    entry = play(game)
    assert "Ash is released." in game.told(entry)
    assert needed(entry) == []
    assert needed(play(game, "66")) == [10]


def test_a_space_unit_needs_no_opening_and_acts_in_the_next_turn():
    starts = {"Barge": "AT @9,12; N 2; LOAD", "Wasp": "AT @9,7"}
    game = plotted({"Barge": BOAT, "Ray": SPACE | ARMED}, **starts)
    entry = play(game, Barge="LAUNCH")
    assert "sf3d.pod.open" in cited(entry)
    assert needed(entry) == []
    assert needed(play(game, "66", Ray="S 1")) == [10]
    assert where(game, "Ray") == "9,9, facing N, moving N 1"


def test_a_large_suit_has_a_pod_and_does_nothing_in_space():
    game = loaded({"Ox": LARGE})
    launch(game, "Ox")
    assert needed(fire(game, "Ox", "66")) == [9]
    game.do("sf3d.open", pod="Ox")
    next_turn(game)
    with against("sf3d.boat.load", "can only drift"):
        game.do("sf3d.thrust", unit="Ox", points=1)


def test_two_boats_cannot_both_take_one_suit():
    game = plotted({"Barge": BOAT, "Punt": BOAT, "Scow": BOAT} | suits(2))
    told = game.told(play(game, Barge="LOAD", Punt="LOAD (Birch)", Scow="LOAD (Birch)"))
    assert [each for each in told if "carries" in each or "aside" in each] == [
        "Punt carries Birch.",
        "The order “LOAD (Birch)” for Scow is set aside. Birch is on another boat.",
        "Barge carries Ash.",
    ]


@pytest.mark.parametrize(
    ("cargo", "struck_on"),
    [
        (suits(1), 1),
        (suits(3), 1),
        (suits(4), 2),
        (suits(6), 2),
        ({"Ash": LARGE}, 2),
        ({"Ash": SPACE}, 2),
    ],
)
def test_the_chance_that_cargo_takes_a_hit(cargo, struck_on):
    game = loaded(cargo)
    entry = fire(game, "Barge", f"11 {struck_on} {'1' * (len(cargo) > 1)} 1")
    assert "The shot hits Ash." in game.told(entry)
    assert "sf3d.pod.hit" in cited(entry)
    assert not game.sheet("Barge").turn.stunned_next
    next_turn(game)
    assert "The shot hits Barge." in game.told(fire(game, "Barge", f"11 {struck_on + 1} 1"))


def test_an_empty_boat_rolls_no_die_for_cargo():
    game = at_table({"Barge": BOAT})
    fire(game, "Barge", "11 6")
    assert game["Barge"].status == "destroyed"


def test_a_die_picks_the_pod_and_its_pilot_meets_a_fate():
    game = loaded(suits(3))
    pilot = pilot_of(game, "Cedar")
    fire(game, "Barge", "33 1 3 5")
    assert [game[name].status for name in ("Barge", "Ash", "Cedar")] == [
        "active",
        "active",
        "destroyed",
    ]
    assert game[pilot].status == "hit"
    assert "Barge launches Ash and Birch." in game.told(launch(game, "Ash", "Birch"))


@pytest.mark.parametrize("dice", ["11 1 1", "11 1"], ids=["typed", "server"])
def test_a_correction_that_adds_a_pod_takes_a_new_die_to_pick_one(dice):
    game = at_table({"Barge": BOAT} | suits(3))
    loading = game.do("sf3d.load", boat="Barge", cargo=["Ash", "Birch"])
    shot = fire(game, "Barge", dice, roll=True)
    command = to_builtins(loading.play.command)
    command["cargo"] = [*command["cargo"], game["Cedar"].id]
    amending = {"entry": loading.play.id, "command": command, "reason": "Cedar was aboard."}
    with pytest.raises(Blocked, match="1 Ash, 2 Birch, 3 Cedar"):
        game.do("log.amend", **amending)

    ruling = {"play": shot.play.id, "remedy": "answer", "dice": [3]}
    [*_, again] = game.do("log.amend", **amending, rulings=[ruling]).plays()
    assert any("hits Cedar" in plain(each.says(), game.state.name_of) for each in again.events)
    assert len(list(Checker().follow(game.links))) == len(game.log)
    findings = audit(game.history, 1, len(game.log), lambda play: True)
    assert {each.verdict for each in findings} == {"same"}


def test_defence_4b_is_5b_in_a_pod():
    game = loaded(suits(1))
    entry = fire(game, "Barge", "25 1")
    assert needed(entry) == [12, 9]
    assert "The shot fails to harm Ash." in game.told(entry)
    launch(game, "Ash")
    next_turn(game)
    assert needed(fire(game, "Ash", "25")) == [9]
    game.do("sf3d.open", pod="Ash")
    next_turn(game)
    assert needed(fire(game, "Ash", "25 1")) == [10]


def test_a_space_unit_has_no_pod_to_protect_it():
    assert needed(fire(loaded({"Ray": SPACE}), "Barge", "25 2 1")) == [12, 10]


@pytest.mark.parametrize(("survives", "status"), [(True, "active"), (False, "destroyed")])
def test_the_cargo_of_a_destroyed_boat(survives, status):
    game = loaded(suits(2), None if survives else {"sf3d.damage.cargo-survives": False})
    told = game.told(fire(game, "Barge", "11 6 6"))
    assert ("The wreck of Barge throws Ash and Birch clear." in told) is survives
    assert (game["Barge"].status, game["Birch"].status) == ("destroyed", status)


def test_cargo_leaves_with_its_boat_and_not_without():
    game = loaded(suits(1))
    with against("sf3d.boat.load", "goes where its boat goes"):
        game.do("sf3d.escape", unit="Ash", lead=30)
    game.do("sf3d.escape", unit="Barge", lead=30)
    assert has_left(game, "Ash")


def test_a_launch_ends_the_boats_move():
    game = loaded(suits(1))
    game.do("sf3d.thrust", unit="Barge", points=1)
    launch(game, "Ash")
    with against("sf3d.pod.launch", "ends its move"):
        game.do("sf3d.thrust", unit="Barge", points=1)
    next_turn(game)
    game.do("sf3d.thrust", unit="Barge", points=1)
    assert game["Barge"].fuel == 8


def test_a_boat_that_has_launched_is_not_filled_up_again():
    game = at_table({"Barge": BOAT} | suits(7))
    game.do("sf3d.load", boat="Barge", cargo=list(suits(6)))
    launch(game, *suits(3))
    with against("sf3d.boat.load", "takes nothing more aboard"):
        game.do("sf3d.load", boat="Barge", cargo=["Yew"])


def test_a_suit_cannot_act_and_then_hide_aboard():
    game = at_table({"Barge": BOAT, "Ash": ARMED, "Birch": {}})
    fire(game, "Wasp", "66", unit="Ash")
    game.do("sf3d.thrust", unit="Birch", points=1)
    for name in ("Ash", "Birch"):
        with against("sf3d.boat.load", "already acted"):
            game.do("sf3d.load", boat="Barge", cargo=[name])


def test_a_boat_gets_what_it_names_even_if_it_also_takes_whatever_fits():
    game = plotted({"Barge": BOAT, "Punt": BOAT} | suits(2))
    told = game.told(play(game, Barge="LOAD", Punt="LOAD (Birch); LOAD"))
    assert {"Punt carries Birch.", "Barge carries Ash."} <= set(told)

"""Random campaigns with one wrong total in them. Every die of a step shows that step's face."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.campaign.published import publish
from engine.core.refusals import Refusal
from engine.core.revisions import Remedy
from tests.play import Game

SHIPS = ["Ash", "Birch", "Cedar"]
ships = st.sampled_from(SHIPS)
moves = st.one_of(
    st.tuples(st.just("damage"), ships, st.integers(1, 9)),
    st.tuples(st.just("check"), ships),
    st.tuples(st.just("order"), ships, st.sampled_from(["+1", "+4", "P2+3"])),
    st.tuples(st.just("fire"), ships),
    st.tuples(st.just("hit")),
    st.tuples(st.just("turn")),
    st.tuples(st.just("interlude")),
)
scripts = st.lists(st.tuples(moves, st.integers(1, 5)), min_size=4, max_size=14)
seeded = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def commands_for(move, battles):
    match move:
        case "damage", ship, points:
            return [("ft.damage", {"ship": ship, "points": points})]
        case "check", ship:
            return [("ft.threshold", {"ship": ship})]
        case "order", ship, text:
            return [
                ("ft.orders", {"battle": battles[-1], "orders": [{"ship": ship, "text": text}]})
            ]
        case "fire", ship:
            return [
                ("ft.fire", {"ship": ship, "target": "Ash", "answers": {"range": 5, "arc": "F"}})
            ]
        case ("hit",):
            return [("pilot.hit", {"squadron": "Wing", "hits": 1})]
        case ("turn",):
            return [("battle.next-turn", {"battle": battles[-1]})]
    battles.append(f"Battle {len(battles) + 1}")
    return [
        ("battle.close", {"battle": battles[-2], "holder": "Blue"}),
        ("yard.queue", {"faction": "Blue", "units": ["Ash"]}),
        ("calendar.advance", {}),
        ("battle.open", {"name": battles[-1], "units": [*SHIPS, "Wing"]}),
    ]


def loaded_dice(play):
    return sum(len(each.values) for each in play.answers if each.draw and not each.draw.secret)


def enter(game, name, fields, face):
    """Types just as many dice as the command turns out to want."""
    dice = ""
    while wanted := next(
        (
            len(each.values)
            for each in game.clerk()
            .foresee(game.request(name, dice=dice, **fields), high=False)
            .answers
            if each.draw
        ),
        0,
    ):
        dice += str(face) * wanted
    return game.do(name, dice=dice, **fields)


def play(points, steps):
    """The campaign, its first total's entry, and each step that was accepted."""
    game = Game()
    for ship, side in zip(SHIPS, ["Blue", "Red", "Red"], strict=True):
        game.ship(ship, side, hull=24, tank=12)
    game.squadron("Wing")
    game.battle(*SHIPS, "Wing", name="Battle 1")
    first, accepted = game.damage("Ash", points), {}
    for step in steps:
        try:
            accepted[enter(game, *step).play.id] = step
        except Refusal:
            continue
    return game, first, accepted


def steps_of(script):
    battles = ["Battle 1"]
    return [
        (name, fields, face)
        for move, face in script
        for name, fields in commands_for(move, battles)
    ]


def amend(game, entry, points, accepted):
    """Drops what has become impossible, and gives each step's face for any new dice."""
    command = msgspec.to_builtins(entry.play.command.but(points=points))
    rulings = {}
    while True:
        fields = {"entry": entry.play.id, "command": command, "reason": "Miscopied."}
        fields["rulings"] = list(rulings.values())
        plan = game.clerk().foresee(game.request("log.amend", **fields), high=False)
        plays = {each.play.id: each.play for each in plan.changes if each.play}
        for conflict in plan.conflicts:
            id, remedy = conflict.play.id, conflict.remedies[0]
            if conflict.ruling is None or conflict.ruling.remedy is not remedy:
                rulings[id] = {"play": id, "remedy": remedy, "dice": []}
                break
            if remedy is Remedy.ANSWER and loaded_dice(plays[id]):
                wave = next(each for each in plays[id].answers if each.draw)
                rulings[id]["dice"] += [accepted[id][2]] * len(wave.values)
                break
        else:
            return game.do("log.amend", **fields)


def outcome(game):
    """Battles have other ids when a step is left out, so they go by whether there is one."""
    state = publish(game.state)
    units = [unit | {"battle": bool(unit["battle"])} for unit in state["units"]]
    return units, state["people"], state["factions"], state["day"]


@seeded
@given(scripts, st.integers(1, 14), st.integers(1, 14))
def test_a_revised_history_ends_like_one_entered_right_the_first_time(script, wrong, right):
    right += right >= wrong
    revised, mistake, accepted = play(wrong, steps_of(script))
    amend(revised, mistake, right, accepted)
    straight, _, _ = play(right, accepted.values())
    assert outcome(revised) == outcome(straight)
    assert revised.history.state() == revised.state


@seeded
@given(scripts, st.integers(1, 14), st.integers(1, 14))
def test_a_revision_and_its_reversal_change_nothing_and_erase_nothing(script, wrong, right):
    right += right >= wrong
    game, mistake, accepted = play(wrong, steps_of(script))
    state, links, history = game.state, list(game.links), list(game.history.slots(1, len(game.log)))
    revision = amend(game, mistake, right, accepted)
    game.do("log.reverse", revision=revision.seq, reason="It was right after all.")
    assert game.state == state
    assert list(game.history.slots(1, len(links))) == history
    assert game.links[: len(links)] == links

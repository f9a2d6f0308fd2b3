import hashlib
import hmac

import pytest

from engine.core import codec
from engine.core.refusals import Unreadable
from engine.core.table import Rolled
from engine.core.verify import Checker
from tests.engine.scenes import close, duel, faces, next_turn


def verify(links):
    checker = Checker()
    list(checker.follow(links))
    return checker


def rechain(log):
    links = []
    for entry in log:
        links.append(codec.forge(entry, links[-1].hash if links else codec.GENESIS, "0" * 32))
    return links


def holed():
    """Lantern owes a check, which takes three dice."""
    game = duel()
    game.damage("Lantern", 3)
    return game


def roll_check(game):
    return game.do("ft.threshold", ship="Lantern", roll=True)


def fair_face(secret, counter, sides=6):
    stream = hmac.digest(secret, f"{counter}:0".encode(), "sha256")
    return next(byte for byte in stream if byte < 256 // sides * sides) % sides + 1


def doctored(game, entry, shown, **draw):
    """The log with other faces in one entry, and every hash made good."""
    [answer] = entry.play.answers
    values = dict(zip(answer.values, shown, strict=True))
    events = [
        event.but(faces=tuple(shown)) if isinstance(event, Rolled) else event
        for event in entry.play.events
    ]
    answer = answer.but(values=values, draw=answer.draw.but(**draw))
    forged = entry.but(play=entry.play.but(answers=(answer,), events=tuple(events)))
    return rechain([forged if each is entry else each for each in game.log])


def test_a_player_can_work_out_every_server_die_once_the_battle_closes():
    game = holed()
    [promise] = next(entry for entry in reversed(game.log) if entry.commits).commits
    rolled = roll_check(game)
    assert (verify(game.links).dice_checked, verify(game.links).dice_unchecked) == (0, 3)
    [secret] = map(bytes.fromhex, close(game).reveals)
    assert hashlib.sha256(secret).hexdigest() == promise.sha256
    assert faces(rolled) == [fair_face(secret, counter) for counter in range(3)]
    assert (verify(game.links).dice_checked, verify(game.links).dice_unchecked) == (3, 0)


def test_undo_never_rewinds_the_dice_counter():
    game = holed()
    game.undo(roll_check(game))
    assert roll_check(game).play.answers[0].draw.first == 3
    close(game)
    assert verify(game.links).dice_checked == 6


def test_a_reopened_battle_rolls_under_a_new_secret():
    game = holed()
    first = close(game, roll=True)
    game.undo(first)
    assert roll_check(game).play.answers[0].draw.secret != first.play.answers[0].draw.secret
    assert verify(game.links).dice_unchecked == 3


def test_after_a_restore_old_rolls_are_unchecked_rather_than_forged():
    game = holed()
    game.undo(roll_check(game))
    game.cups = {}
    close(game, roll=True)
    assert (verify(game.links).dice_checked, verify(game.links).dice_unchecked) == (3, 3)


def test_a_preview_rolls_nothing():
    game = holed()
    clerk, request = game.clerk(), game.request("ft.threshold", ship="Lantern", roll=True)
    for high, face in [(False, 1), (True, 6)]:
        [answer] = clerk.foresee(request, high=high).answers
        assert list(answer.values.values()) == [face] * 3
    assert not clerk.written
    assert not any(cup.counter for cup in clerk.cups.values())


def test_a_shot_refused_after_a_server_roll_keeps_that_die_in_the_log():
    game = duel()
    entry = game.fire("Lantern", "Raider", arc="AS/A", batteries=[1], roll=True)
    assert (entry.play.abandoned, len(faces(entry)), game.sheet("Raider").hull_lost) == (True, 1, 0)


def test_an_edited_entry_breaks_the_chain_and_is_named():
    game = holed()
    last = game.links[-1]
    edited = last._replace(text=last.text.replace('"points":3', '"points":2'))
    with pytest.raises(Unreadable, match=f"Entry {last.seq} "):
        verify([*game.links[:-1], edited])


def test_forged_faces_are_caught_when_the_secret_is_revealed():
    game = holed()
    rolled = roll_check(game)
    close(game)
    with pytest.raises(Unreadable, match=f"entry {rolled.seq}"):
        verify(doctored(game, rolled, [face % 6 + 1 for face in faces(rolled)]))


def test_skipping_ahead_to_better_dice_is_caught():
    game = holed()
    rolled = roll_check(game)
    with pytest.raises(Unreadable, match="left out"):
        verify(doctored(game, rolled, faces(rolled), first=3))


def test_passing_off_an_old_roll_as_a_new_one_is_caught():
    game = holed()
    old = roll_check(game)
    game.undo(old)
    next_turn(game)
    new = roll_check(game)
    close(game)
    with pytest.raises(Unreadable):
        verify(doctored(game, new, faces(old), first=0))


def test_passing_off_a_two_sided_draw_as_a_d6_is_caught():
    game = holed()
    rolled = roll_check(game)
    [secret] = map(bytes.fromhex, close(game).reveals)
    with pytest.raises(Unreadable):
        verify(doctored(game, rolled, [fair_face(secret, n, 2) for n in range(3)], sides=2))

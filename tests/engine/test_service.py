import pytest

from engine.core.refusals import Invalid
from tests.engine.scenes import (
    club,
    fleets,
    officer,
)


def crewed():
    game = fleets()
    officer(game)
    return game


def test_a_captain_is_promoted_and_retires_with_rank_and_medal():
    game = crewed()
    game.do("person.promote", person="Okoro", rank="Commodore", who="Ann")
    game.do("person.retire", person="Okoro", who="Ann")
    game.do("person.award", person="Okoro", award="Long Service Star", who="Ann")
    okoro = game["Okoro"]
    assert (okoro.status, okoro.unit, okoro.rank) == ("retired", None, "Commodore")
    assert okoro.awards == ("Long Service Star",)


def test_a_pilot_leaves_the_squadron_before_taking_a_command():
    game = club()
    [pilot] = game.squadron("Kestrels", size=1)
    with pytest.raises(Invalid):
        game.do("person.promote", person=pilot, post="captain")


def test_nobody_retires_or_changes_sides_in_the_middle_of_a_battle():
    game = crewed()
    game.battle("Lantern")
    for command, fields in [("person.retire", {}), ("person.transfer", {"to": "Red"})]:
        with pytest.raises(Invalid):
            game.do(command, person="Okoro", **fields)


def test_a_prisoner_who_turns_joins_the_captors_reserve():
    game = crewed()
    game.do("person.adjust", person="Okoro", standing="captured", captor="Red", reason="A raid")
    game.do("person.transfer", person="Okoro", to="Red")
    okoro = game["Okoro"]
    assert (okoro.faction, okoro.status, okoro.captor) == (game["Red"].id, "fit", None)

import pytest

from engine.core.refusals import Forbidden, Invalid
from tests.engine.scenes import (
    against,
    books,
    fleets,
    funds,
    officer,
    report,
    row,
)


def captives():
    """Red holds Okoro and the 40 crew of Lantern."""
    game = fleets()
    game.do("resource.add", name="Credits", opening=10)
    officer(game)
    struck = [{"unit": "Lantern", "disposal": "taken"}]
    report(game, row("Lantern"), row("Raider"), holder="Red", wrecks=struck)
    return game


def send_home(game, **fields):
    return game.do("prisoners.return", faction="Red", to="Blue", **fields)


def test_a_captor_releases_prisoners_to_their_own_reserve():
    game = captives()
    send_home(game, people=["Okoro"], crew=15, who="Bob")
    assert (game["Okoro"].status, game["Okoro"].unit, game["Okoro"].captor) == ("fit", None, None)
    assert (books(game).reserve_crew, books(game, "Red").prisoners) == (15, {game["Blue"].id: 25})


@pytest.mark.parametrize(("who", "how"), [("Ann", "released"), ("Bob", "rescued")])
def test_a_player_does_not_speak_for_both_sides(who, how):
    with pytest.raises(Forbidden):
        send_home(captives(), people=["Okoro"], how=how, who=who)


def test_a_ransom_changes_hands_if_it_can_be_paid():
    game = captives()
    with against("campaign.economy"):
        send_home(game, people=["Okoro"], how="ransomed", ransom=11)
    send_home(game, people=["Okoro"], how="ransomed", ransom=6)
    assert (funds(game), funds(game, "Red"), game["Okoro"].status) == (4, 16, "fit")


def test_an_exchange_sends_people_both_ways():
    game = captives()
    officer(game, "Voss", "Raider")
    game.do("person.adjust", person="Voss", standing="captured", captor="Blue", reason="A raid")
    send_home(game, people=["Okoro", "Voss"], how="exchanged")
    assert (game["Okoro"].status, game["Voss"].status) == ("fit", "fit")


@pytest.mark.parametrize(
    "fields",
    [{}, {"crew": 41}, {"crew": 1, "how": "exchanged"}, {"crew": 1, "ransom": 1}, {"crew_back": 1}],
)
def test_a_homecoming_that_does_not_add_up_is_invalid(fields):
    with pytest.raises(Invalid):
        send_home(captives(), **fields)

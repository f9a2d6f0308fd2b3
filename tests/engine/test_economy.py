import pytest

from engine.core.refusals import Forbidden, Invalid
from tests.engine.scenes import (
    advance,
    against,
    amend,
    books,
    charted,
    funds,
)


def funded(**blue):
    game = charted(**blue)
    game.do("resource.add", name="Credits", opening=10)
    return game


def test_each_turn_pays_the_holder_and_takes_upkeep_rounded_up():
    game = funded(points=101)
    game.set(**{"campaign.economy.base-income": 1})
    game.do("resource.add", name="Ore")
    game.do("place.income", place="Home", resource="Credits", amount=5)
    game.do("place.income", place="Home", resource="Ore", amount=3)
    advance(game, 20)
    assert (funds(game), funds(game, "Red")) == (10 + 2 * (1 + 5 - 2), 12)
    assert books(game).balances[game["Ore"].id] == 6


def test_only_upkeep_puts_a_faction_in_debt():
    game = funded(points=1500)
    with against("campaign.economy"):
        game.do("resource.spend", faction="Blue", resource="Credits", amount=11, reason="Spies")
    game.do("resource.spend", faction="Blue", resource="Credits", amount=4, reason="Spies")
    advance(game)
    assert funds(game) == 10 - 4 - 15


def test_a_gift_makes_no_money_and_is_the_givers_to_send():
    game = funded()
    gift = {"faction": "Blue", "to": "Red", "resource": "Credits", "amount": 4}
    game.do("resource.give", who="Ann", **gift)
    assert (funds(game), funds(game, "Red")) == (6, 14)
    with pytest.raises(Forbidden):
        game.do("resource.give", who="Bob", **gift)
    with pytest.raises(Invalid):
        game.do("resource.give", **gift | {"to": "Blue"})


def test_with_the_economy_switched_off_nothing_is_paid():
    game = funded(points=500)
    game.set(**{"campaign.economy.on": False})
    amend(game, "Lantern", crew=0)
    game.do("delivery.replacements", unit="Lantern", crew=40)
    advance(game)
    assert (funds(game), game["Lantern"].crew.fit) == (10, 40)
    with pytest.raises(Invalid):
        game.do("resource.add", name="Ore")

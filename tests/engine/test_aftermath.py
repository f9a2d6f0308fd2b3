import pytest

from engine.core.refusals import Invalid
from tests.engine.scenes import (
    advance,
    books,
    charted,
    close,
    duel,
    fleets,
    officer,
    report,
    row,
    sortie,
)


def wreck(disposal, unit="Lantern"):
    return [{"unit": unit, "disposal": disposal}]


@pytest.mark.parametrize(
    ("holder", "disposal", "status", "owner"),
    [
        ("Blue", "taken", "salvaged", "Blue"),
        ("Red", "taken", "captured", "Red"),
        ("Red", "abandoned", "hulk", "Blue"),
        (None, "scuttled", "destroyed", "Blue"),
    ],
)
def test_whoever_holds_the_field_settles_a_wreck(holder, disposal, status, owner):
    game = duel()
    game.damage("Lantern", 12)
    close(game, holder, wrecks=wreck(disposal))
    assert (game["Lantern"].status, game["Lantern"].faction) == (status, game[owner].id)


@pytest.mark.parametrize("holder", [None, "Blue"])
def test_a_sound_ship_is_taken_only_by_an_enemy_who_holds_the_field(holder):
    with pytest.raises(Invalid):
        close(duel(), holder, wrecks=wreck("taken"))


def test_destroyed_becomes_captured_after_the_battle_and_keeps_its_record():
    game = fleets()
    report(game, row("Lantern", fate="destroyed", kills=2), row("Raider"), holder="Red")
    game.do("unit.salvage", unit="Lantern", by="Red")
    prize = game["Lantern"]
    assert (prize.status, prize.kills, prize.sheet.hull_lost) == ("captured", 2, 12)
    assert (prize.faction, prize.taken_from) == (game["Red"].id, game["Blue"].id)
    with pytest.raises(Invalid):
        game.do("unit.salvage", unit="Raider", by="Blue")


def test_a_ship_that_strikes_serves_its_captor_as_soon_as_a_prize_crew_boards():
    game = duel()
    close(game, "Red", wrecks=wreck("taken"))
    assert books(game, "Red").prisoners == {game["Blue"].id: 40}
    assert (game["Lantern"].status, game.sheet("Lantern").crew_factors) == ("captured", 0)
    game.do("faction.adjust", faction="Red", reserve_crew=20, reason="Marines")
    game.do("delivery.replacements", unit="Lantern", crew=20, who="Bob")
    assert game["Lantern"].status == "active"


def test_a_salvaged_wreck_needs_both_hull_and_crew():
    game = duel()
    game.damage("Lantern", 12)
    close(game, wrecks=wreck("taken"))
    game.do("delivery.replacements", unit="Lantern", crew=20)
    game.do("yard.queue", faction="Blue", units=["Lantern"])
    assert game["Lantern"].status == "salvaged"
    advance(game, dice="1")
    assert (game["Lantern"].status, game.sheet("Lantern").hull_left) == ("active", 1)


def test_an_abandoned_ship_has_no_crew_factors():
    game = duel()
    close(game, wrecks=wreck("abandoned"))
    assert (game.sheet("Lantern").crew_factors, books(game).reserve_crew) == (0, 40)


def test_a_stranded_ship_is_captured_with_all_hands():
    game = fleets(tank=3)
    officer(game)
    report(game, row("Lantern", fuel=0), row("Raider"), holder="Red")
    game.do("unit.salvage", unit="Lantern", by="Red")
    assert (game["Okoro"].captor, game["Okoro"].unit) == (game["Red"].id, None)
    assert books(game, "Red").prisoners == {game["Blue"].id: 40}


def test_one_survivor_can_be_spared_the_terms_and_allies_all_are():
    game, pilots = sortie(size=2)
    game.do("pilot.hit", squadron="Kestrels", hits=2, dice="11")
    spared = close(game, "Red", terms="kill", exceptions=[{"person": pilots[0], "terms": "take"}])
    assert [game[id].status for id in pilots] == ["captured", "dead"]
    game.undo(spared)
    close(game, "Red", terms="kill", allies=["Blue"])
    assert [game[id].status for id in pilots] == ["fit", "fit"]


@pytest.mark.parametrize(("takes_place", "holder"), [(True, "Red"), (False, "Blue")])
def test_the_field_goes_with_the_place_and_the_score_is_kept(takes_place, holder):
    game = charted()
    game.battle("Lantern", "Raider")
    entry = close(game, "Red", takes_place=takes_place, result="A rout", scores={game["Red"].id: 3})
    assert game["Home"].holder == game[holder].id
    assert "Battle ends with Red holding the field: A rout (Red 3)." in game.told(entry)

from tests.engine.scenes import adjust, advance, amend, charted, club, faces, fleets, funds, officer


def busy():
    game = charted(points=100)
    game.do("resource.add", name="Credits", opening=50)
    officer(game)
    game.do("person.adjust", person="Okoro", days_out=9, reason="A fall")
    amend(game, "Lantern", crew=20)
    game.do("delivery.replacements", unit="Lantern", crew=20)
    game.do("force.move", force="Van", to="Reach")
    return game


def test_a_fortnight_at_once_is_the_same_as_day_by_day():
    at_once, daily = busy(), busy()
    advance(at_once, 14)
    for _ in range(14):
        advance(daily, 1)
    assert at_once.state == daily.state
    assert (daily.state.campaign.turn, daily["Okoro"].status, funds(daily)) == (3, "fit", 46)


def test_a_figure_set_for_a_later_date_applies_from_that_date():
    game = club()
    game.do("resource.add", name="Credits")
    game.do("campaign.settings", values={"campaign.economy.base-income": 5}, from_date="2200-01-10")
    advance(game, 21)
    assert funds(game) == 10


def test_a_preview_shows_the_range_of_repairs_and_leaves_the_dice_to_come_alone():
    previewed, unseen = games = fleets(), fleets()
    for game in games:
        adjust(game, "Lantern", hull_lost=5)
        game.do("yard.queue", faction="Blue", units=["Lantern"])
    clerk, request = previewed.clerk(), previewed.request("calendar.advance", roll=True)
    plays = [clerk.foresee(request, high=high) for high in (False, True)]
    assert [each.boxes for play in plays for each in play.events if hasattr(each, "boxes")] == [
        1,
        5,
    ]
    assert faces(clerk.enter(request)) == faces(advance(unseen, roll=True))


def test_the_calendar_stands_still_while_the_yard_waits_for_its_dice():
    game = fleets()
    adjust(game, "Lantern", hull_lost=5)
    game.do("yard.queue", faction="Blue", units=["Lantern"])
    asked = advance(game, 14)
    game.answer(asked, dice="2", who="Ann")
    assert (game.state.campaign.day, game.sheet("Lantern").hull_lost) == (0, 5)
    game.answer(asked, dice="1", who="Ann")
    assert (game.state.campaign.day, game.sheet("Lantern").hull_lost) == (14, 2)

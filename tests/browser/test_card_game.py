from playwright.sync_api import expect

from tests.browser.conftest import fill, press


def tap(page, name, within=None):
    """A move's button sleeps for a moment after the table is redrawn."""
    button = (within or page).get_by_role("button", name=name, exact=True).first
    with page.expect_response(lambda got: got.request.method == "POST"):
        button.click()
    page.locator("[aria-busy]").wait_for(state="detached")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def face(page, name):
    return page.locator(".camp").get_by_role("article", name=name, exact=True)


def test_a_new_club_takes_the_starter_set_and_plays_a_turn_on_a_phone(page, campaign):
    sides = {
        "Earth": (
            "Human",
            "Envoy Maren Oakes",
            ["Trade Summit", "Dockside Fixer", "Wall of Hulls"],
        ),
        "Narn": ("Narn", "Speaker Ta'Voren", ["Show of Flags", "Circuit Arbiter", "Open Ports"]),
    }
    for name in sides:
        campaign.do("faction.add", name=name)
    page.goto(f"/c/{campaign.slug}/cards/")
    press(page, "Add the starter set")
    press(page, "Import")
    for name, (race, _, _) in sides.items():
        page.get_by_text("Take a starter deck").click()
        press(page, race)
        press(page, name)
        press(page, "Save")
    press(page, "Start a card game")
    fill(page, name="First game")
    for label in (*sides, "Play it online"):
        page.get_by_label(label, exact=True).check()
    press(page, "Save")
    for race, _, hand in sides.values():
        press(page, f"Sit down with {race} starter")
        for name in hand:
            page.get_by_label(name).check()
        press(page, "Sit down")

    assert face(page, "Trade Summit").bounding_box()["width"] > 140
    tap(page, "Declare it, face down", face(page, "Trade Summit"))
    tap(page, "No conflict")
    tap(page, "Reveal the conflict")
    tap(page, "Support: Trade Summit (Earth)", face(page, "Envoy Maren Oakes"))
    tap(page, "Attack: Envoy Maren Oakes (Earth)", face(page, "Speaker Ta'Voren"))
    for _, envoy, _ in sides.values():
        expect(face(page, envoy)).to_contain_text("neutralised")

    tap(page, "Undo")
    expect(face(page, "Envoy Maren Oakes")).to_contain_text("rotated")
    tap(page, "Sponsor for 4", face(page, "Circuit Arbiter"))
    tap(page, "Pass")
    tap(page, "Oppose: Trade Summit (Earth)", face(page, "Circuit Arbiter"))
    expect(page.get_by_role("region", name="Conflicts")).to_contain_text("Support4Opposition3")
    tap(page, "Pass")
    tap(page, "Pass")
    expect(page.locator(".latest")).to_contain_text("Earth wins Trade Summit, 4 to 3.")
    expect(page.get_by_role("region", name="Earth", exact=True)).to_contain_text("Influence5")


def test_a_vote_is_cast_from_the_status_board(page, campaign):
    for name, race in {"Earth": "human", "Narn": "narn"}.items():
        campaign.do("faction.add", name=name)
        campaign.do("politics.enter", faction=campaign[name]["id"], race=race)
    campaign.open()
    press(page, "Politics")
    press(page, "Call a vote", page.get_by_role("article", name="Earth"))
    fill(page, motion="Relief", effect="babylon +2")
    press(page, "Save")
    tap(page, "Yes", page.get_by_label("Vote of Earth"))
    tap(page, "Abstain", page.get_by_label("Vote of Narn"))
    expect(page.locator("main")).to_contain_text("Babylon 56 of 20")

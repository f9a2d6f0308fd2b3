"""A mistake three battles ago, and a disputed roll."""

from playwright.sync_api import expect

from tests.browser.conftest import press, sign_up
from tests.play import beam, system


def cruiser(campaign, side, name):
    [faction] = campaign.do("faction.add", name=side)["made"]
    design = {"name": name, "mass": 20, "hull": 20, "systems": [beam(3), system("fire-control")]}
    campaign.do("ft.import", faction=faction, designs=[design])
    return campaign[name]["id"]


def test_a_mistake_three_battles_ago(campaign, page):
    ships = [cruiser(campaign, "Blue", "Lantern"), cruiser(campaign, "Red", "Raider")]
    for name, points, dice in [("First", 9, "61"), ("Second", 2, "1"), ("Third", 9, "")]:
        [battle] = campaign.do("battle.open", name=name, units=ships)["made"]
        campaign.do("ft.damage", ship=ships[0], points=points)
        if dice:
            campaign.do("ft.threshold", ship=ships[0], dice=dice)
        for _ in range(70):  # Deep enough for the preview to go to the worker.
            campaign.do("battle.next-turn", battle=battle)
        campaign.do("battle.close", battle=battle, roll=True)
    assert campaign["Lantern"]["status"] == "destroyed"

    campaign.open("Lantern")
    press(page, "0/20")
    page.locator(".log li", has_text="takes 9 damage").first.locator(".seq").click()
    page.get_by_role("link", name="Amend").click()
    page.get_by_label("Damage", exact=True).fill("4")
    page.get_by_label("Reason for the correction").fill("It took 4.")
    press(page, "Preview")
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("Lantern owes no threshold check.", timeout=20_000)
    expect(preview.locator("del", has_text="Lantern is destroyed.")).to_be_visible()
    expect(preview.get_by_role("row", name="Status")).to_contain_text("active")
    preview.get_by_role("group", name="threshold check").get_by_label("Drop it").first.check()
    press(page, "Commit")
    assert (campaign["Lantern"]["status"], campaign["Lantern"]["hull_lost"]) == ("active", 15)
    expect(page.locator(".struck", has_text="takes 9 damage").first).to_be_visible()

    press(page, "Reverse")
    page.get_by_label("Reason").fill("It did take 9.")
    press(page, "Preview")
    expect(preview).to_be_visible(timeout=20_000)
    press(page, "Commit")
    assert campaign["Lantern"]["status"] == "destroyed"


def test_a_disputed_roll(campaign, page, new_page):
    ships = [cruiser(campaign, "Blue", "Lantern"), cruiser(campaign, "Red", "Raider")]
    [seat] = campaign.do("seat.open", name="Robin", faction=campaign["Red"]["id"])["made"]
    link = campaign.post(f"/api/v1/campaigns/{campaign.slug}/seats/{seat}/invitation/", {})["url"]
    campaign.do("battle.open", name="Night", units=ships)
    campaign.do("ft.damage", ship=ships[1], points=10)
    roll = campaign.do("ft.threshold", ship=ships[1], dice="41")["seq"]

    robin = new_page(signed_in=False)
    sign_up(robin, link, "disputer")
    robin.goto(f"/c/{campaign.slug}/entry/{roll}/")
    row = robin.get_by_role("row", name="Beam 3 #1")
    for part in ("4", "+1 for extra rows", "counts as 5", "reaches 5+"):
        expect(row).to_contain_text(part)
    expect(robin.locator(".throws")).to_contain_text(
        "Table dice; typed by Referee. Rule: Threshold checks"
    )
    press(robin, "Dispute")
    robin.get_by_label("What is wrong").fill("That was a 3.")
    press(robin, "Save")

    campaign.open()
    press(page, f"entry {roll}")
    press(page, "Attach a ruling")
    page.get_by_label("Your ruling").fill("Three of us saw a 4.")
    press(page, "Save")
    robin.reload()
    expect(robin.locator(".ruling")).to_contain_text("Three of us saw a 4.")

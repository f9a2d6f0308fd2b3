"""Twelve ships a side, and one phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import press, tap_unit
from tests.play import beam, system

SYSTEMS = [beam(2), beam(2), beam(1), *map(system, ["pds"] * 3 + ["ftl", "screen", "fire-control"])]


@pytest.fixture
def battle(campaign):
    ships = []
    for side in ("Blue", "Red"):
        [faction] = campaign.do("faction.add", name=side)["made"]
        design = {"name": side + " type", "mass": 60, "hull": 20, "systems": SYSTEMS}
        [made] = campaign.do("ft.design", faction=faction, design=design)["made"]
        names = [f"{side} {number}" for number in range(1, 13)]
        ships += campaign.do("unit.commission", design=made, names=names)["made"]
    campaign.do("battle.open", name="Night", units=ships)
    campaign.open("Night")
    return campaign


def hit(page, ship, points):
    row = tap_unit(page, ship)
    row.locator("[name=points]").fill(str(points))
    press(page, "Save", row.locator("form.quick"))
    return row


def test_damage_takes_three_taps_and_the_list_keeps_its_place(battle, page):
    row = tap_unit(page, "Red 9")
    page.keyboard.type("4")
    top = row.bounding_box()["y"]
    press(page, "Save", row)
    expect(row.locator("> summary")).to_contain_text("16/20")
    assert row.bounding_box()["y"] == pytest.approx(top, abs=2)
    expect(page.locator(".undo-bar")).to_be_in_viewport()
    expect(page.locator(".undo-bar")).to_contain_text("Red 9 takes 4 damage.")


def test_a_check_takes_dice_or_taps_or_a_server_roll(battle, page):
    def lost(ship):
        return [each["number"] for each in battle[ship]["systems"] if not each["working"]]

    for ship in ("Blue 1", "Blue 2", "Blue 3"):
        hit(page, ship, 5)
        press(page, "All held", tap_unit(page, ship))
        expect(hit(page, ship, 5)).to_contain_text("check these 9 systems. They fail on 5+.")
    row = tap_unit(page, "Blue 1")
    page.keyboard.type("461325512")
    press(page, "Check", row)
    assert lost("Blue 1") == [2, 6, 7]

    row = tap_unit(page, "Blue 2")
    row.get_by_role("checkbox", name="8 Screen").check()
    press(page, "Save what failed", row)
    assert lost("Blue 2") == [8]

    press(page, "Roll for me", tap_unit(page, "Blue 3"))
    assert battle["Blue 3"]["checks_owed"] == []


def test_bad_dice_are_named_and_stay_typed(battle, page):
    row = hit(page, "Blue 1", 5)
    for typed, cause in [("461325517", "A d6 cannot show 7."), ("4613", "takes 9 dice")]:
        row.locator("[name=dice]").fill(typed)
        press(page, "Check", row)
        expect(row.get_by_role("alert")).to_contain_text(cause)
        expect(row.locator("[name=dice]")).to_have_value(typed)
    assert len(battle["Blue 1"]["checks_owed"]) == 1


def test_wrecks_go_last_and_undo_brings_them_back(battle, page):
    rows = page.locator(".order-of-battle > details > summary")
    hit(page, "Blue 1", 20)
    expect(rows.last).to_contain_text("Blue 1 destroyed")
    press(page, "Undo")
    expect(rows.first).to_contain_text("Blue 1")
    press(page, "Redo")
    expect(rows.last).to_contain_text("Blue 1 destroyed")


def test_a_lost_answer_says_unsaved_and_sending_again_records_once(battle, page):
    def deliver_but_lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/do/ft.damage/**", deliver_but_lose_the_answer, times=1)
    row = tap_unit(page, "Blue 1")
    page.keyboard.type("3")
    row.get_by_role("button", name="Save").click()
    expect(row.get_by_role("alert")).to_contain_text("Not saved.")
    expect(row.locator("[name=points]")).to_have_value("3")
    page.reload()
    expect(page.locator("#unsaved")).to_contain_text("Damage to Blue 1 (3)")
    with page.expect_navigation():
        page.get_by_role("button", name="Send again").click()
    expect(page.locator("#unsaved")).to_be_empty()
    assert battle["Blue 1"]["hull_lost"] == 3


def test_a_double_tap_records_once(battle, page):
    row = tap_unit(page, "Blue 1")
    page.keyboard.type("3")
    row.get_by_role("button", name="Save").dblclick()
    expect(row.locator("> summary")).to_contain_text("17/20")
    assert battle["Blue 1"]["hull_lost"] == 3


def test_two_phones_add_up_and_see_each_other(battle, page, new_page):
    other = new_page()
    battle.open("Night", other)
    row = tap_unit(other, "Red 1")
    other.keyboard.type("2")
    hit(page, "Red 1", 1)
    press(other, "Save", row)
    expect(tap_unit(page, "Red 1").locator("> summary")).to_contain_text("17/20", timeout=10_000)

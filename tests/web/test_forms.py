import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaign.models import Campaign
from tests.web.club import BLUE, LANTERN, PAGES, RAIDER, form_url, problem, text

AIM = {"target": RAIDER, "answer-range": "9", "answer-arc": "F"}
DESIGN = {"name": "Wren", "mass": "20", "hull": "6", "movement": "cinematic"}


def key_of(response):
    return re.findall(r'name="key" value="([^"]+)"', text(response))[-1]


@pytest.mark.parametrize(
    ("name", "form", "field", "typed", "cause"),
    [
        ("ft.fire", AIM, "dice", "417", "7"),
        ("ft.fire", AIM, "dice", "41", "3 dice"),
        ("ft.fire", AIM, "dice", "4111", "dice"),
        ("ft.fire", AIM, "dice", "4x1", "“x” is not a die"),
        ("ft.fire", AIM, "answer-range", "far", "“far”"),
        ("ft.damage", {}, "points", "lots", "whole number"),
        ("ft.damage", {}, "points", "-1", "The least is 0."),
        ("ft.orders", {}, LANTERN, "+9", "thrust"),
        ("ft.orders", {}, LANTERN, "sideways", "sideways"),
        ("ft.design", DESIGN, "hull", "4/0/4", "none of them empty"),
        ("faction.add", {}, "name", "Blue", "already"),
        ("faction.add", {}, "name", "x" * 81, "at most 80"),
        ("faction.add", {}, "name", "Gr\x07een", "U+0007"),
        ("seat.open", {"as_role": "player"}, "name", "Nia", "A player needs a faction"),
    ],
)
def test_bad_input_names_the_cause_and_keeps_the_typing(club, name, form, field, typed, cause):
    response = club["referee"].post(form_url(name), form | {field: typed})
    assert response.status_code in (400, 409, 422)
    assert cause in problem(response)
    assert re.search(f'name="{field}"[^>]* value="{re.escape(typed)}"', text(response))
    assert club.head == 10


def test_a_form_sent_in_the_background_gets_only_the_problem(club):
    sent = club["player"].post(form_url("ft.damage"), {"points": "x"}, headers={"HX-Request": "1"})
    assert "whole number" in problem(sent)
    assert "<form" not in text(sent)


def test_another_factions_ship_is_named_in_the_refusal(club):
    response = club["player"].post(form_url("ft.damage", RAIDER), {"points": "1"})
    assert (response.status_code, club.head) == (403, 10)
    assert "Raider is not yours" in text(response)


def test_only_a_referee_is_offered_an_overrule(club):
    url, order = form_url("ft.orders"), {LANTERN: "+9"}
    assert 'name="overrule"' not in text(club["player"].post(url, order))
    assert 'name="overrule"' in text(club["referee"].post(url, order))
    assert club["player"].post(url, order | {"overrule": "Please"}).status_code == 403
    assert club["referee"].post(url, order | {"overrule": "Boosters"}).status_code == 302
    assert club.state.units[LANTERN].fuel == 20 - 9


def test_a_malformed_upload_says_where(club):
    file = SimpleUploadedFile("fleet.json", b'{\n"ships": oops}')
    response = club["player"].post(form_url("ft.import", BLUE), {"file": file, "tank": "12"})
    assert "line 2, column 10" in problem(response)
    assert ('value="12"' in text(response), club.head) == (True, 10)


def test_a_double_tap_records_once(club):
    player, url = club["player"], form_url("ft.damage")
    form = {"points": "1", "key": key_of(player.get(url))}
    assert [player.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert (club.head, club.state.units[LANTERN].sheet.hull_lost) == (11, 1)


def test_a_used_form_with_new_values_asks_before_recording_them(club):
    player, url = club["player"], form_url("ft.damage")
    player.post(url, {"points": "1", "key": "k"})
    again = player.post(url, {"points": "2", "key": "k"})
    assert ("already saved as entry 11" in problem(again), club.head) == (True, 11)
    player.post(url, {"points": "2", "key": key_of(again)})
    assert club.state.units[LANTERN].sheet.hull_lost == 3


def test_a_double_tap_on_an_answer_records_once(club):
    club.fire()
    form = {"play": "11", "asked": "2", "dice": "411", "key": "k"}
    sent = [club["player"].post(form_url("question.answer"), form) for _ in range(2)]
    assert ([each.status_code for each in sent], club.head) == ([302, 302], 12)


def test_a_double_tap_founds_one_campaign(empty_club):
    referee = empty_club["referee"]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', text(referee.get("/new/")))
    form = {"name": "Spring", **dict(hidden)}
    assert [referee.post("/new/", form).status_code for _ in range(2)] == [302, 302]
    assert Campaign.objects.count() == 1


def test_a_command_without_its_dice_leads_to_the_question(club):
    asked = club["player"].post(form_url("ft.fire"), AIM, follow=True)
    assert asked.request["PATH_INFO"] == f"{PAGES}do/question.answer/"
    assert 'data-dice="3"' in text(asked)


@pytest.mark.parametrize(
    ("given", "goes"), [("/rules/", "/rules/"), ("//example.org/", PAGES), ("javascript:x", PAGES)]
)
def test_a_form_returns_only_to_this_site(club, given, goes):
    url = f"{form_url('faction.add')}?next={given}"
    assert club["referee"].post(url, {"name": "Green"}).url == goes

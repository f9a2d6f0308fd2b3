import json
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.test import Client
from drf_spectacular.validation import validate_schema

from engine.core.commands import commands
from tests.web.club import API, BATTLE, BLUE, LANTERN, RAIDER, routes, text

JSON = "application/json"
FLEET = (Path(__file__).parents[1] / "fixtures" / "fleet.json").read_bytes()
SHOT = {"ship": LANTERN, "target": RAIDER}
AIMED = SHOT | {"answers": {"range": 9, "arc": "F"}}
DAMAGE = "commands/ft.damage/"


def unit(club, id, **query):
    units = club["referee"].get(f"{API}state/", query).json()["units"]
    return next(each for each in units if each["id"] == id)


def test_a_token_signs_in_until_it_is_revoked(club):
    club.users["player"].set_password(" tallow gap ")
    club.users["player"].save()
    script = Client(enforce_csrf_checks=True)

    def sign_in(password):
        return script.post("/api/v1/token/", {"username": "player", "password": password}, JSON)

    assert sign_in("wrong").status_code == 401
    bearer = {"Authorization": f"Bearer {sign_in(' tallow gap ').json()['token']}"}
    sent = script.post(API + DAMAGE, {"ship": LANTERN, "points": 1}, JSON, headers=bearer)
    assert (sent.status_code, sent.json()["entry"]["seat"]) == (201, "s4")
    assert script.delete("/api/v1/token/", headers=bearer).status_code == 204
    assert script.get(API, headers=bearer).status_code == 401


def test_founding_a_campaign_and_uploading_a_fleet(empty_club):
    referee = empty_club["referee"]
    founded = referee.post("/api/v1/campaigns/", {"name": "War"}, JSON).json()
    assert (founded["slug"], founded["seat"], founded["entries"]) == ("war", "s1", 1)
    assert empty_club.send("referee", "faction.add", name="Blue").json()["made"] == [BLUE]
    assert referee.post(f"{API}factions/{BLUE}/fleet/", FLEET, JSON).status_code == 201
    units = referee.get(f"{API}state/").json()["units"]
    assert [each["name"] for each in units if each["kind"] == "ship"] == ["Tollgate", "Pennywort"]


def test_a_command_answers_with_its_entry_in_sentences(club):
    sent = club.send("player", "ft.damage", ship=LANTERN, points=2).json()
    assert sent["sentences"] == [
        {"rule": "ft.hull", "text": "Lantern takes 2 damage."},
        {"rule": "ft.hull", "text": "Lantern loses 2 hull boxes."},
    ]
    assert sent == club["player"].get(f"{API}log/11/").json()


def test_an_idempotency_key_enters_a_command_once(club):
    def send(points):
        key = {"Idempotency-Key": "k"}
        return club.send("player", "ft.damage", key, ship=LANTERN, points=points).json()

    assert send(1) == send(1)
    assert (send(2)["error"]["code"], club.head) == ("key-reused", 11)


def test_a_command_asks_until_it_knows_enough(club):
    def answer(**reply):
        return club.send("player", "question.answer", play="11", **reply).json()["question"]

    assert club.send("player", "ft.fire", **SHOT).json()["question"]["key"] == "range"
    assert club["player"].get(f"{API}state/").json()["questions"][0]["play"] == "11"
    assert club.send("player", "ft.damage", ship=LANTERN, points=1).status_code == 409
    assert answer(answers={"range": 12.5})["key"] == "arc"
    assert len(answer(answers={"arc": "F"})["dice"]) == 2  # Beam 3 in its second band.
    assert len(answer(dice=[6, 1])["dice"]) == 1
    assert answer(dice="4") is None
    assert unit(club, RAIDER)["hull_lost"] == 2 + 1


def test_the_state_at_an_entry_is_as_known_then_unless_asked_otherwise(club):
    club.fight()
    assert unit(club, RAIDER)["hull_lost"] == 1
    assert unit(club, RAIDER, at=15)["hull_lost"] == 2
    assert unit(club, RAIDER, at=15, **{"as": "corrected"})["hull_lost"] == 0
    assert [unit(club, LANTERN, at=at)["fuel"] for at in (10, 11)] == [20, 16]


@pytest.mark.parametrize(
    ("query", "seqs", "after"),
    [
        ("limit=4", [1, 2, 3, 4], 4),
        ("limit=4&after=4", [5, 6, 7, 8], 8),
        ("limit=4&after=8", [9, 10], None),
        ("limit=2&after=8", [9, 10], None),
        ("after=10", [], None),
    ],
)
def test_paging_the_log(club, query, seqs, after):
    page = club["spectator"].get(f"{API}log/?{query}").json()
    assert ([entry["seq"] for entry in page["entries"]], page["next"]) == (seqs, after)


TOO_FAST = {"battle": BATTLE, "orders": [{"ship": LANTERN, "text": "+9"}]}
ERRORS = {
    "not JSON": ("POST", DAMAGE, "{oops", 400, "parse-error", "not JSON"),
    "blank": ("POST", DAMAGE, " ", 400, "parse-error", "body"),
    "not text": ("POST", DAMAGE, b"\x81\x8d", 400, "parse-error", "body"),
    "a list": ("POST", DAMAGE, [], 400, "invalid", "JSON object"),
    "nested": ("POST", DAMAGE, f'{{"a": {"[" * 700}{"]" * 700}}}', 400, "parse-error", "deep"),
    "no field": ("POST", DAMAGE, {"ship": LANTERN}, 400, "invalid", "points"),
    "extra field": ("POST", DAMAGE, {"ship": LANTERN, "pts": 1}, 400, "invalid", "pts"),
    "NUL": ("POST", DAMAGE, {"ship": "\0", "points": 1}, 400, "invalid", "U+0000"),
    "no ship": ("POST", DAMAGE, {"ship": "u99", "points": 1}, 400, "invalid", "u99"),
    "a 7": ("POST", "commands/ft.fire/", AIMED | {"dice": [1, 7, 1]}, 400, "invalid", "7"),
    "not theirs": ("POST", DAMAGE, {"ship": RAIDER, "points": 1}, 403, "forbidden", "Red"),
    "illegal": ("POST", "commands/ft.orders/", TOO_FAST, 422, "illegal", "thrust"),
    "no fleet": ("POST", f"factions/{BLUE}/fleet/", [], 400, "invalid", "no ships"),
    "no command": ("POST", "commands/ft.win/", {}, 404, "not-found", "ft.win"),
    "no entry": ("GET", f"log/{10**30}/", "", 404, "not-found", "1 to 10"),
    "no route": ("GET", "state", "", 404, "not-found", "slash"),
    "no moment": ("GET", "state/?at=11", "", 400, "invalid", "1 to 10"),
    "long page": ("GET", "log/?limit=501", "", 400, "invalid", "1 to 500"),
    "method": ("DELETE", "log/3/", "", 405, "method-not-allowed", "DELETE"),
}


@pytest.mark.parametrize("case", ERRORS)
def test_every_error_has_one_shape_and_writes_nothing(club, case):
    method, path, body, status, code, cause = ERRORS[case]
    data = body if isinstance(body, str | bytes) else json.dumps(body)
    response = club["player"].generic(method, API + path, data, JSON)
    error = response.json()["error"]
    assert error.keys() == {"code", "message", "field", "rule"}
    assert (response.status_code, error["code"], club.head) == (status, code, 10)
    assert cause in error["message"]


def test_an_error_points_at_its_field_or_its_rule(club):
    invalid = club.send("player", "ft.damage", ship=LANTERN, points=-1).json()["error"]
    illegal = club.send("player", "ft.orders", **TOO_FAST).json()["error"]
    assert (invalid["field"], illegal["rule"]) == ("points", "ft.orders")


def test_a_form_encoded_body_is_refused_in_the_same_shape(club):
    response = club["player"].post(API + DAMAGE, {"ship": LANTERN})
    assert response.json()["error"]["code"] == "unsupported-media-type"


def test_a_spectator_is_refused_before_the_upload_is_read(club):
    assert club["spectator"].post(f"{API}factions/{BLUE}/fleet/", [], JSON).status_code == 403


def test_the_schema_is_valid_and_has_every_command_and_route(empty_club):
    response = empty_club["visitor"].get("/api/v1/schema/")
    schema = json.loads(text(response))
    validate_schema(schema)
    served = {re.sub(r"%\((\w+)\)s", r"{\1}", path) for path, names in routes() if names}
    expected = {
        path.replace("{name}", name)
        for path in served
        for name in commands()
        if path.startswith("/api/")
    }
    assert expected <= schema["paths"].keys()
    referred_to = set(re.findall(r'"#/components/schemas/([^"]+)"', text(response)))
    assert referred_to <= schema["components"]["schemas"].keys()
    damage = schema["paths"]["/api/v1/campaigns/{slug}/" + DAMAGE]["post"]["requestBody"]
    assert damage["content"][JSON]["schema"]["required"] == ["ship", "points"]


def test_the_docs_page_needs_nothing_from_the_internet(empty_club):
    page = text(empty_club["visitor"].get("/api/v1/", follow=True))
    assert 'data-schema="/api/v1/schema/"' in page
    assert "swagger-ui-bundle.js" in page
    for url in re.findall(r'(?:src|href)="([^"]+)"', page):
        assert finders.find(url.removeprefix("/static/")), url

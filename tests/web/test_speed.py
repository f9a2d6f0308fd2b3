"""What keeps pages quick must never make them wrong. Nothing here is timed."""

import json
import re
from io import StringIO
from itertools import product
from urllib.parse import quote_plus, urlencode

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext

from campaign.bench import pages
from campaign.forms import search
from campaign.reading import Moment, Reader
from campaign.warmth import Warm
from tests.web.club import BATTLE, BLUE, INCIDENTAL, KESTREL, LANTERN, PAGES, RAIDER


def drawn(part, club, moment=None, **more):
    reader = Reader(club.campaign, "s1", moment)
    return part.render(Context({"reader": reader, "unit": reader.state.units[LANTERN], **more}))


def remembering(source):
    return Template("{% remembered unit %}" + source + "{% endremembered %}")


def test_a_remembered_part_is_drawn_again_only_when_its_unit_changes(club):
    part = remembering('{{ unit.sheet.hull_lost }} {% now "u" %}')
    first = drawn(part, club)
    club.do("ft.damage", ship=RAIDER, points=1)
    assert drawn(part, club) == first  # To the microsecond.
    club.do("ft.damage", ship=LANTERN, points=2)
    assert drawn(part, club).startswith("2 ")


def test_a_part_that_reads_more_than_its_unit_is_never_remembered(club):
    by_state, by_name = (
        remembering("{{ reader.state.units.u8.name }}"),
        remembering("{{ weather }}"),
    )
    assert (drawn(by_state, club), drawn(by_name, club, weather="fair")) == ("Raider", "fair")
    club.do("unit.rename", unit=RAIDER, name="Trader")
    assert (drawn(by_state, club), drawn(by_name, club, weather="foul")) == ("Trader", "foul")


def test_a_part_is_remembered_until_a_name_in_it_changes(club):
    part = remembering("{% remembered unit %}{% name_of 'u8' %}{% endremembered %} {% now 'u' %}")
    first = drawn(part, club)
    assert first.startswith("Raider ")
    assert drawn(part, club) == first
    club.do("unit.rename", unit=RAIDER, name="Trader")
    assert drawn(part, club).startswith("Trader ")


def test_what_is_drawn_afresh_sees_the_variables_around_it_and_todays_page(club):
    gap = "{% afresh %}{{ forloop.counter }}{{ letter }} {{ weather }}, {% endafresh %}"
    inner = (
        "{% remembered unit %}{% for letter in 'ab' %}" + gap + "{% endfor %}{% endremembered %}"
    )
    part = remembering(inner + "{% now 'u' %}")
    first = drawn(part, club, weather="fair")
    assert first.startswith("1a fair, 2b fair, ")
    assert drawn(part, club, weather="foul") == first.replace("fair", "foul")


@pytest.mark.parametrize("preset", ["full-thrust", "closed-books"])
def test_everyone_gets_the_pages_that_a_new_process_would_draw(empty_club, preset):
    club = empty_club.found(preset)

    def pages_drawn(before_each):
        for who, page in product(("referee", "player", "opponent"), (f"{BATTLE}/", "p9/")):
            before_each()
            yield INCIDENTAL.sub("", club[who].get(PAGES + page).text)

    def step(command, /, **fields):
        list(pages_drawn(lambda: None))
        entry = club.do(command, **fields)
        assert list(pages_drawn(lambda: None)) == list(pages_drawn(Warm.forget_everything))
        return entry

    step("ft.damage", ship=LANTERN, points=4)
    step("ft.threshold", ship=LANTERN, failed=[1])
    step("person.rename", person="p9", name="Ada Quill")
    step("unit.rename", unit=LANTERN, name="Beacon")
    hit = step("pilot.hit", squadron=KESTREL, pilots=["p9"], hits=1, later=True)
    step("log.undo", entry=str(hit.seq))
    step("battle.withdraw", unit=RAIDER)


def test_each_form_on_a_remembered_screen_has_a_key_of_its_own_and_its_readers_token(club):
    screens = [club[who].get(f"{PAGES}{BATTLE}/") for who in ("referee", "referee", "player")]
    keys = [key for each in screens for key in re.findall(r'name="key" value="(.+?)"', each.text)]
    assert len(set(keys)) == len(keys) > 6
    for screen in screens:
        tokens = set(re.findall(r'name="csrfmiddlewaretoken" value="(.+?)"', screen.text))
        assert tokens == {str(screen.context["csrf_token"])}


@pytest.mark.parametrize(
    ("back", "status"), [(f"{PAGES}{BATTLE}/?open={LANTERN}", 200), ("/", 302)]
)
def test_a_hit_from_the_game_night_screen_is_answered_with_the_screen_alone(club, back, status):
    sent = club["player"].post(
        f"{PAGES}do/ft.damage/?{urlencode({'ship': LANTERN, 'next': back})}",
        {"points": 2},
        headers={"HX-Request": "true", "HX-Target": "battle"},
    )
    assert (sent.status_code, club.state.units[LANTERN].sheet.hull_lost) == (status, 2)
    if status == 200:
        assert re.match(r'\s*<title>Tallow Gap · Border War</title>\s*<div id="battle"', sent.text)
        assert re.search(f'id="{LANTERN}"[^>]* open>', sent.text)
        assert "<b>10/12</b>" in sent.text
        assert f"log.undo/?next={quote_plus(f'{PAGES}{BATTLE}/')}" in sent.text


def test_a_remembered_link_keeps_to_the_readers_moment(club):
    part = remembering("{% thing_url unit.id %}")
    assert (drawn(part, club), drawn(part, club, Moment(10))) == ("/c/war/u7/", "/c/war/u7/?at=10")


@pytest.mark.parametrize("page", ["", "?at=9", "history/", f"{LANTERN}/", "p9/", f"{BATTLE}/"])
def test_no_everyday_page_sorts_or_scans_the_whole_history(club, page):
    club["player"].get(PAGES)
    with CaptureQueriesContext(connection) as made:
        assert club["player"].get(PAGES + page).status_code == 200
    queries = [each["sql"] for each in made if 'FROM "campaign_line"' in each["sql"]]
    assert queries
    for query in queries:
        plan = [row[3] for row in connection.cursor().execute(f"EXPLAIN QUERY PLAN {query}")]
        assert "USE TEMP B-TREE FOR ORDER BY" not in plan
        assert ('"battle" = ' in query) == ("lines_by_battle" in plan[0])
        assert ("campaign_mention" in query) == ("mentions" in plan[0])


def test_the_benchmark_gives_every_figure_and_leaves_nothing_behind(
    tmp_path, settings, monkeypatch, django_db_blocker
):
    settings.DATA_FOLDER, said = tmp_path, StringIO()
    monkeypatch.setattr(pages, "ROUNDS", 2)
    with django_db_blocker.unblock():
        call_command("bench", "--json", "--events", "100", stdout=said)
    figures = json.loads(said.getvalue())

    assert min(figures[f"{name}_ratio"] for name in ("replay", "append", "hit", "api_hit")) > 0
    assert list(figures["pages"]) == ["dashboard", "fleet", "pilot", "history", "past", "command"]
    assert list(figures["whole_log"]) == ["rebuild", "verify", "export", "restore"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(["--events", "0"], "--events must be 1 or more"), (["--load"], "needs PostgreSQL")],
)
def test_the_benchmark_refuses_what_it_cannot_run(arguments, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command("bench", *arguments)


def test_a_long_filter_keeps_the_latest_those_serving_and_the_one_chosen(club, monkeypatch):
    monkeypatch.setattr(search, "MOST_CHOICES", 1)
    ada, _, cy = (club.make("p", "person.enlist", faction=BLUE, name=name) for name in "ABC")

    def offered(**query):
        form = club["referee"].get(f"{PAGES}history/", query).context["search"]
        return {id for id, _ in form.fields["person"].choices} - {""}

    assert offered() == {"p9", "p9-2", cy}
    assert offered(person=ada) == {"p9", "p9-2", cy, ada}


def test_what_is_kept_warm_is_bounded_by_weight_and_the_least_used_goes_first():
    warm = Warm(5, len)
    warm.keep(1, "aa")
    warm.keep(2, "b")
    warm.keep(2, "bb")
    warm.get(1)
    warm.keep(3, "ccc")
    assert [warm.get(key) for key in (1, 2, 3)] == ["aa", None, "ccc"]

import json
import re

import pytest
from django.core.management import CommandError, call_command

from campaign import tasks
from campaign.log import packing
from campaign.log.shelf import DatabaseShelf
from campaign.models import Campaign, DiceSecret, PreviewJob, Snapshot
from campaign.projections import projector
from campaign.reading import Moment, Reader
from campaign.reading.luck import Luck
from campaign.views import revising
from campaign.warmth import Warm
from engine.core.codec import GENESIS, decode, forge
from engine.core.history import History, ListShelf
from engine.full_thrust.weapons import beams
from tests.web.club import API, BATTLE, BLUE, KESTREL, LANTERN, PAGES, RAIDER, text

HTMX = {"HX-Request": "true"}


def words(response):
    return " ".join(re.sub(r"<[^>]+>|§", "", text(response)).split())


def hidden(response, name):
    return re.search(rf'name="{name}" value="([^"]*)"', text(response))[1]


def amend(club, entry, points):
    command = {"type": "ft.damage/1", "ship": LANTERN, "points": points}
    return club.do("log.amend", entry=str(entry.seq), command=command, reason="Miscopied.")


def saved(tmp_path, response):
    path = tmp_path / "log.jsonl"
    path.write_bytes(response.getvalue())
    return path


def test_a_figure_lists_the_entries_that_made_it_and_no_others(club):
    club.do("ft.damage", ship=LANTERN, points=2)
    club.do("ft.orders", battle=BATTLE, orders=[{"ship": LANTERN, "text": "+4"}])
    club.fire(dice="555")
    club.do("ft.threshold", ship=RAIDER, failed=[3])
    assert f"{LANTERN}/why/hull/" in text(club["player"].get(f"{PAGES}{LANTERN}/"))
    hull = words(club["player"].get(f"{PAGES}{LANTERN}/why/hull/"))
    assert "loses 2 hull boxes" in hull
    assert not re.search("burns|fires", hull)
    assert "burns 4 fuel" in words(club["player"].get(f"{PAGES}{LANTERN}/why/fuel/"))
    lost = f"{PAGES}{RAIDER}/why/systems/?number="
    assert "loses Fire-control #3" in words(club["player"].get(lost + "3"))
    assert "Nothing that you can see" in words(club["player"].get(lost + "1"))


def test_a_disputed_roll_shows_its_face_modifier_source_and_ruling(club):
    roll = club.do("pilot.hit", squadron=KESTREL, hits=1, weapon="plasma", dice="4")
    club.do("log.dispute", who="player", entry=str(roll.seq), text="It was cocked.")
    assert "It was cocked." in words(club["referee"].get(PAGES))
    club.do("log.ruling", entry=str(roll.seq), text="It lay flat.")
    shown = words(club["opponent"].get(f"{PAGES}entry/{roll.seq}/"))
    for part in (
        "4 +1 plasma weapon counts as 5",
        "Table dice; typed by Ref",
        "Ref for Blue",
        "It lay flat.",
    ):
        assert part in shown


def test_amending_in_the_browser_is_previewed_then_committed_and_players_are_told(club):
    mistake = club.do("ft.damage", ship=LANTERN, points=4)
    check = club.do("ft.threshold", ship=LANTERN, dice="611")
    opened = club["referee"].get(f"{PAGES}do/log.amend/?entry={mistake.seq}", follow=True)
    assert hidden(opened, "points") == "4"
    url, typed = opened.redirect_chain[-1][0], {"points": "2", "why": "Miscopied."}

    shown = club["referee"].post(url, typed, headers=HTMX)
    assert club.head == check.seq
    assert "Lantern owes no threshold check." in words(shown)
    assert "Hull left810" in words(shown)
    typed |= {"previewed": hidden(shown, "previewed"), f"ruling-{check.seq}": "drop"}
    assert club["referee"].post(url, typed).status_code == 302
    assert (
        club.state.units[LANTERN].sheet.hull_lost,
        club.state.units[LANTERN].sheet.failures,
    ) == (2, {})

    history = club["opponent"].get(f"{PAGES}history/")
    assert text(history).count('<li class="struck') == 2
    assert "History has been corrected." in words(history)
    club["opponent"].post(f"{PAGES}noted/", {"seq": club.head})
    assert "has been corrected" not in words(club["opponent"].get(PAGES))
    assert "has been corrected" in words(club["player"].get(PAGES))
    assert "takes 2 damage" in words(
        club["player"].get(f"{PAGES}entry/{club.head}/?part={mistake.seq}")
    )


@pytest.mark.parametrize("step", range(6))
def test_an_amendment_opens_with_what_was_entered_and_so_changes_nothing(club, step):
    club.do("ft.damage", ship=LANTERN, points=3)
    marks = {"type": "ft.marks/1", "hull_lost": 4, "failures": {1: 0, 2: 1, 3: 0}}
    entries = [
        club.do("ft.threshold", ship=LANTERN, dice="116"),
        club.do("ft.damage-control", ship=LANTERN, details=[{"system": 3, "parties": 2}], dice="6"),
        club.do("ft.orders", battle=BATTLE, orders=[{"ship": LANTERN, "text": "P1+2"}]),
        club.fire(dice="114"),
        club.do("battle.close", battle=BATTLE, holder=BLUE, result="A win", scores={BLUE: 3}),
        club.do(
            "battle.report",
            name="Paper",
            holder=BLUE,
            units=[
                {"unit": LANTERN, "fate": "withdrew", "fuel": 9, "marks": marks},
                {"unit": KESTREL, "pilots": [{"pilot": "p9", "hit": True, "grade": 2, "kills": 1}]},
            ],
        ),
    ]
    opened = club["referee"].get(f"{PAGES}do/log.amend/?entry={entries[step].seq}", follow=True)
    typed = opened.context["form"].data.copy()
    typed["why"] = "Only looking."
    shown = club["referee"].post(opened.redirect_chain[-1][0], typed)
    assert shown.context["preview"].no_longer == []
    assert shown.context["preview"].today == []


def test_an_insertion_borrows_the_form_of_its_command(club):
    closing = club.do("battle.close", battle=BATTLE)
    menu = club["referee"].get(f"{PAGES}do/log.insert/?before={closing.seq}")
    assert f"do/ft.damage/?before={closing.seq}" in text(menu)
    url, typed = (
        f"{PAGES}do/ft.damage/?before={closing.seq}&ship={RAIDER}",
        {"points": 2, "why": "Forgot."},
    )
    club["referee"].post(
        url, typed | {"previewed": hidden(club["referee"].post(url, typed), "previewed")}
    )
    assert club.state.units[RAIDER].sheet.hull_lost == 2
    assert club["player"].get(url).status_code == 403


def test_the_api_previews_a_correction_and_commits_it_with_rulings(club):
    volley = club.fire(dice="555")
    club.do("ft.threshold", ship=RAIDER, dice="111")
    strike, url = {"entry": str(volley.seq), "reason": "Out of arc."}, f"{API}commands/log.strike/"
    shown = club["referee"].post(url + "?preview=1", strike, "application/json").json()
    assert club.send("referee", "log.strike", **strike).status_code == 409
    rulings = [{"play": each["play"], "remedy": each["remedies"][0]} for each in shown["conflicts"]]
    sent = club.send(
        "referee", "log.strike", **strike, rulings=rulings, previewed=shown["fingerprint"]
    )
    assert (sent.status_code, club.state.units[RAIDER].sheet.hull_lost) == (201, 0)


def test_a_deep_preview_is_left_to_a_worker_and_polled(
    club, monkeypatch, django_capture_on_commit_callbacks
):
    sent = []
    mistake = club.do("ft.damage", ship=LANTERN, points=2)
    club.do("ft.damage", ship=LANTERN, points=1)
    monkeypatch.setattr(revising, "LONG_PREVIEW_ENTRIES", 0)
    monkeypatch.setattr(tasks, "has_worker", lambda: True)
    monkeypatch.setattr(tasks, "send", lambda task, *arguments: sent.append((task, arguments)))
    with django_capture_on_commit_callbacks(execute=True):
        form = {"entry": mistake.seq, "reason": "No hit."}
        waiting = club["referee"].post(f"{PAGES}do/log.strike/", form, headers=HTMX)
    url = f"{PAGES}previews/{PreviewJob.objects.get().pk}/"
    assert url in text(waiting)
    assert "<progress" in text(club["referee"].get(url))
    [(task, arguments)] = sent
    task(*arguments)
    assert "Hull left911" in words(club["referee"].get(url))
    assert club["player"].get(url).status_code == 404


def test_every_snapshot_and_every_past_state_equals_a_full_replay(club, monkeypatch):
    monkeypatch.setattr(projector, "SNAPSHOT_EVERY", 3)
    exports = []

    def note():
        Reader(club.campaign, None, host=True)
        exports.append(text(club["referee"].get(f"{PAGES}backup/")).splitlines()[1:])

    mistake = club.do("ft.damage", ship=LANTERN, points=2)
    for step in range(8):
        club.do("battle.next-turn", battle=BATTLE)
        if step % 3 == 2:
            latest = amend(club, mistake, 1 + step % 2 * 2 if step < 5 else 2)
        note()
    club.do("log.reverse", revision=latest.seq, reason="No.")
    note()

    log = list(DatabaseShelf(club.campaign).entries(1, club.head))
    assert Snapshot.objects.values("seq").distinct().count() < Snapshot.objects.count()
    Warm.forget_everything()  # Or the stored bytes would not be decoded at all.
    for each in Snapshot.objects.all():
        stored = packing.unpack(each.packed)
        assert stored == History(ListShelf(log), each.known).state(each.seq)
    for last in range(1, len(log) + 1):
        for known in (last, len(log)):
            from_snapshots = History(DatabaseShelf(club.campaign), known).state(last)
            assert from_snapshots == History(ListShelf(log), known).state(last)
    assert all(exports[-1][: len(earlier)] == earlier for earlier in exports)


def test_turn_three_seen_from_later_shows_its_own_dice_and_strides_find_it(club):
    shots = []
    for faces in ("111", "112", "123", "222"):
        shots.append(club.fire(dice=faces).seq)
        club.do("battle.next-turn", battle=BATTLE)
    closed = club.do("battle.close", battle=BATTLE).seq
    club.do("calendar.advance", days=3)
    page = club["player"].get(f"{PAGES}{BATTLE}/?at={shots[2]}")
    assert "rolled 1 2 3" in words(page)
    assert "rolled 2 2 2" not in words(page)
    steps = dict(re.findall(r'href="\?at=(\d+)" aria-label="One (\w+ \w+)"', text(page))[::-1])
    assert (steps[str(shots[1])], steps[str(shots[3])]) == ("turn earlier", "turn later")
    assert steps[str(closed)] == "battle later"
    jump = club["player"].get(f"{PAGES}on-date/?date=2200-01-02&next={PAGES}fleets/")
    assert jump.url == f"{PAGES}fleets/?at={closed}"


def test_two_moments_are_compared_as_known_or_as_corrected(club):
    mistake = club.do("ft.damage", ship=LANTERN, points=2)
    amend(club, mistake, 1)
    url = f"{PAGES}compare/?from=10&to={mistake.seq}"
    assert "LanternHull left1211" in words(club["player"].get(url))
    assert "LanternHull left1210" in words(club["player"].get(url + "&as=known"))


def test_the_audit_writes_nothing_and_finds_a_changed_rule(club, monkeypatch):
    club.fire(dice="114")
    club.do("battle.next-turn", battle=BATTLE)
    head = club.head
    assert "11 of 11 entries come out the same" in words(club["player"].get(f"{PAGES}audit/"))
    monkeypatch.setitem(beams.DAMAGE_BY_SCREEN, 0, {4: 2})
    found = club["player"].get(f"{API}audit/?battle={BATTLE}&turn=1").json()
    assert (found["checked"], found["same"]) == (2, 1)
    assert found["discrepancies"][0]["change"]["instead"][0]["text"] == "Raider takes 2 damage."
    with pytest.raises(CommandError, match="10 of 11"):
        call_command("audit", "war")
    assert club.head == head


def test_luck_keeps_sides_and_sources_apart(club):
    club.fire(dice="114")
    club.do("ft.damage", ship=RAIDER, points=2)
    club.do("ft.threshold", ship=RAIDER, roll=True)
    rows = club["player"].get(f"{PAGES}luck/").context["rows"]
    assert [(row.faction, row.source, row.dice) for row in rows] == [
        ("f2", "table", 3),
        ("f3", "server", 3),
    ]
    assert rows[0].counts == [2, 0, 0, 1, 0, 0]


def test_the_chance_of_uneven_dice_matches_the_chi_squared_table():
    # (25 + 25 + 25 + 25 + 0 + 0) / 10 = 10, whose tail on five degrees of freedom is 7.52%.
    assert Luck("f2", "table", [15, 5, 15, 5, 10, 10]).chance_percent == pytest.approx(
        7.52, abs=0.01
    )


def test_a_player_finds_a_kept_hash_in_their_own_copy_which_holds_no_secret(empty_club, tmp_path):
    club = empty_club.found("closed-books", tank=7919)
    kept = club["opponent"].get(API).json()["head"]
    club.fire(roll=True)
    copy = saved(tmp_path, club["opponent"].get(f"{PAGES}my-copy/"))
    assert '"tank":7919' not in copy.read_text()
    assert "Beam dice" not in copy.read_text()
    call_command("verify", file=str(copy), hash=kept)
    with pytest.raises(CommandError, match="not a backup"):
        call_command("restore", str(copy), slug="other")


def test_a_host_who_rewrites_the_whole_chain_is_caught_by_a_kept_hash(club, tmp_path):
    club.do("ft.damage", ship=LANTERN, points=2)
    kept = club["player"].get(API).json()["head"]
    path = saved(tmp_path, club["referee"].get(f"{PAGES}backup/"))
    header, previous, lines = json.loads(path.read_text().splitlines()[0]), GENESIS, []
    for link in DatabaseShelf(club.campaign).links(1, club.head):
        forged = forge(decode(link.text.replace('"boxes":2', '"boxes":1')), previous, link.salt)
        previous = forged.hash
        lines.append(
            f'{{"seq":{link.seq},"salt":"{link.salt}","hash":"{previous}","entry":{forged.text}}}'
        )
    path.write_text("\n".join([json.dumps(header | {"head": previous}), *lines]))
    call_command("verify", file=str(path))
    with pytest.raises(CommandError, match="history was rewritten"):
        call_command("verify", file=str(path), hash=kept)


def test_a_fork_is_private_goes_its_own_way_and_has_other_dice(club):
    at = club.do("ft.damage", ship=LANTERN, points=2).seq
    club.do("ft.damage", ship=LANTERN, points=5)
    made = club["player"].post(f"{API}log/{at}/fork/", {"name": "Maybe"}, "application/json").json()
    sandbox = Campaign.objects.get(slug=made["slug"])
    reader = Reader(sandbox, made["seat"])
    assert (reader.referees, reader.state.units[LANTERN].sheet.hull_lost) == (True, 2)
    assert club["referee"].get("/c/maybe/").status_code == 404
    assert DiceSecret.objects.values("secret").distinct().count() == DiceSecret.objects.count() == 4
    shot = {"ship": LANTERN, "target": RAIDER, "answers": {"range": 9, "arc": "F"}, "roll": True}
    fired = club["player"].post(
        "/api/v1/campaigns/maybe/commands/ft.fire/", shot, "application/json"
    )
    assert fired.status_code == 201
    assert club.state.units[RAIDER].sheet.hull_lost == 0
    call_command("verify", "maybe")


def test_a_fork_stops_short_of_the_first_secret(empty_club):
    club = empty_club.found("closed-books")
    refused = club["opponent"].post(f"{PAGES}entry/10/fork/", {"name": "Peek"})
    assert "holds a secret" in words(refused)
    assert Campaign.objects.count() == 1
    assert club["referee"].post(f"{PAGES}entry/10/fork/", {"name": "Mine"}).status_code == 302
    assert Reader(club.campaign, "s5", Moment(10)).state.units[LANTERN].sheet is None


def test_a_backup_restores_in_the_browser_with_its_uploader_as_referee(club, tmp_path):
    amend(club, club.do("ft.damage", ship=LANTERN, points=2), 1)
    path = saved(tmp_path, club["referee"].get(f"{PAGES}backup/"))
    with path.open("rb") as file:
        assert "already a campaign" in words(club["stranger"].post("/restore/", {"file": file}))
        file.seek(0)
        club["stranger"].post("/restore/", {"file": file, "slug": "elsewhere"})
    restored = Reader.for_user("elsewhere", club.users["stranger"])
    assert restored.referees
    assert restored.state == club.state


def test_an_entry_that_was_struck_and_brought_back_can_be_corrected_again(club):
    entry = club.do("ft.damage", ship=LANTERN, points=2)
    strike = club.do("log.strike", entry=str(entry.seq), reason="No hit.")
    page = f"{PAGES}entry/{entry.seq}/"
    assert "log.amend" not in text(club["referee"].get(page))
    reversal = club.do("log.reverse", revision=strike.seq, reason="It did.")
    assert f"It now stands as entry {reversal.seq} left it." in words(club["referee"].get(page))
    assert "log.amend" in text(club["referee"].get(page))


def test_amending_a_players_report_keeps_its_battle_and_its_dice(club):
    club.do("battle.close", battle=BATTLE)
    rows = [{"unit": LANTERN, "marks": {"type": "ft.marks/1", "hull_lost": 6}}, {"unit": RAIDER}]
    filed = club.do("report.file", who="player", report={"name": "Paper", "units": rows})
    agreed = club.do("report.confirm", who="opponent", report=f"q{filed.seq}", roll=True)
    crew = club.state.units[LANTERN].crew

    opened = club["referee"].get(f"{PAGES}do/log.amend/?entry={agreed.seq}", follow=True)
    url, typed = opened.redirect_chain[-1][0], opened.context["form"].data.copy()
    typed["why"], typed[f"{LANTERN}-hull_lost"] = "Miscopied.", "7"
    typed["previewed"] = hidden(club["referee"].post(url, typed), "previewed")
    assert club["referee"].post(url, typed).status_code == 302
    after = club.state
    assert (after.units[LANTERN].sheet.hull_lost, after.units[LANTERN].crew) == (7, crew)
    assert after.battles[f"b{agreed.seq}"].name == "Paper"

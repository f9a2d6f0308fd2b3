"""People come and go, and the log stays."""

from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from campaign import accounts
from campaign.models import Invitation
from tests.web.club import API, BLUE, LANTERN, PAGES, form_url, link_in, text

PASSWORD = "tallow gap 9"
NEW_PASSWORD = {"new_password1": "harbour lights", "new_password2": "harbour lights"}


def offer(club, name, /, **form):
    return link_in(text(club["referee"].post(form_url(name), form, follow=True)))


def delete_account(club, who, typed=PASSWORD):
    user = club.users[who]
    user.set_password(PASSWORD)
    user.save()
    club[who].force_login(user)
    return club[who].post("/account/", {"action": "delete", "password": typed})


def test_a_seat_is_handed_on(club):
    club.do("ft.damage", who="player", ship=LANTERN, points=1)
    club["stranger"].post(offer(club, "seat.hand-on", name="Nia"))
    assert club["player"].get(PAGES).status_code == 404
    assert club.send("stranger", "ft.damage", ship=LANTERN, points=1).status_code == 201
    assert [club["stranger"].get(f"{API}log/{n}/").json()["entry"]["seat"] for n in (11, 13)] == [
        "s4",
        "s12",
    ]
    assert "Pat left Player for Blue" in club.read("opponent", "table/")


def test_a_second_referee_can_take_over_and_the_log_says_whom_they_act_for(club):
    club["stranger"].post(offer(club, "seat.open", name="Nia", as_role="referee"))
    assert club.send("stranger", "seat.end", seat="s1").status_code == 201
    assert club["referee"].get(PAGES).status_code == 404
    assert club.send("stranger", "seat.end", seat="s11").status_code == 400
    club.send("stranger", "ft.damage", ship=LANTERN, points=1)
    assert "Nia, for Blue" in club.read("player", "history/")


def test_a_deleted_account_takes_no_history_and_its_seat_can_be_offered_again(club):
    club.do("ft.damage", who="player", ship=LANTERN, points=1)
    before = text(club["referee"].get(f"{API}export/")), club.read("opponent", "history/")
    assert "not your password" in text(delete_account(club, "player", "wrong"))
    assert delete_account(club, "player").url == "/"
    assert not User.objects.filter(username="player").exists()
    assert (text(club["referee"].get(f"{API}export/")), club.read("opponent", "history/")) == before
    club["stranger"].post(
        link_in(text(club["referee"].post(f"{PAGES}table/s4/invite/", follow=True)))
    )
    assert club["stranger"].get(API).json()["seat"] == "s4"
    assert club.state.seats["s4"].faction == BLUE


def test_the_only_referee_cannot_delete_their_account_until_another_has_joined(club):
    link = offer(club, "seat.open", name="Nia", as_role="referee")
    assert "Appoint another referee for Border War" in text(delete_account(club, "referee"))
    club["stranger"].post(link)
    assert delete_account(club, "referee").url == "/"


def test_a_referee_who_has_left_can_delete_their_account(club):
    club.do("seat.open", name="Nia", as_role="referee")
    club.do("seat.end", seat="s1")
    assert delete_account(club, "referee").status_code == 302


def reset_link(username):
    printed = StringIO()
    call_command("reset_link", username, stdout=printed)
    return link_in(printed.getvalue())


def test_a_reset_link_sets_a_password_once_and_ends_old_sign_ins(club):
    bearer = {"Authorization": f"Bearer {accounts.issue_token(club.users['player'])}"}
    link = reset_link("player")
    assert "A new password for player" in text(club["visitor"].get(link))
    assert club["visitor"].post(link, NEW_PASSWORD | {"new_password2": "other"}).status_code == 200
    assert club["visitor"].post(link, NEW_PASSWORD).url == "/"
    assert club["visitor"].get(API).json()["seat"] == "s4"
    assert User.objects.get(username="player").check_password("harbour lights")
    assert club["player"].get(PAGES).url.startswith("/sign-in/")
    assert Client().get(API, headers=bearer).status_code == 401
    assert club["stranger"].post(link, NEW_PASSWORD).status_code == 404


def test_a_reset_link_is_only_that_and_does_not_last(club):
    replaced, link = reset_link("player"), reset_link("player")
    seat = accounts.invite(club.campaign, "s4")
    for url in (replaced, link.replace("reset", "join", 1), seat.replace("join", "reset", 1)):
        assert club["stranger"].post(url, NEW_PASSWORD).status_code == 404, url
    Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert club["visitor"].get(link).status_code == 404
    with pytest.raises(CommandError, match="no account called “nobody”"):
        reset_link("nobody")


def test_changing_a_password_spoils_a_reset_link(club):
    link, user = reset_link("player"), club.users["player"]
    user.set_password(PASSWORD)
    user.save()
    club["player"].force_login(user)
    club["player"].post(
        "/account/", NEW_PASSWORD | {"action": "password", "old_password": PASSWORD}
    )
    assert club["visitor"].get(link).status_code == 404


def test_only_the_host_makes_reset_links_on_the_account_page(club):
    asking = {"action": "reset", "whose": "player"}
    club["referee"].post("/account/", asking)
    assert Invitation.objects.count() == 0
    User.objects.filter(username="referee").update(is_superuser=True)
    link = link_in(text(club["referee"].post("/account/", asking)))
    assert "A new password for player" in text(club["visitor"].get(link))

"""Joining by link, and looking after one's account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from campaign import accounts
from campaign.views.errors import problem_page
from engine.core.refusals import Refusal


class NewAccountForm(UserCreationForm):  # type: ignore[type-arg]
    def __init__(self, data: object = None) -> None:
        super().__init__(data, label_suffix="")
        self.fields["username"].help_text = "Letters, digits and @ . + - _ only."
        self.fields["password1"].help_text = "At least 8 characters."
        self.fields["password2"].help_text = ""


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    opened = accounts.open_invitation(token)
    if opened is None:
        return problem_page(
            request, 404, "That link has been used, or has expired. Ask for another."
        )
    invitation, seat = opened
    posted, user = request.method == "POST", request.user
    form = None if isinstance(user, User) else NewAccountForm(request.POST if posted else None)
    if posted and (form is None or form.is_valid()):
        try:
            with transaction.atomic():
                user = form.save() if form else user
                assert isinstance(user, User)
                accounts.accept(invitation, user)
        except Refusal as refusal:
            return problem_page(request, 409, refusal.message)
        login(request, user)
        campaign = invitation.campaign
        return redirect("dashboard", campaign.slug) if campaign else redirect("front")
    context = {"form": form, "seat": seat, "campaign": invitation.campaign}
    return render(request, "accounts/join.html", context, status=400 if posted else 200)


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, action = request.user, request.POST.get("action")
    assert isinstance(user, User)
    form = PasswordChangeForm(user, request.POST if action == "password" else None, label_suffix="")
    form.fields["old_password"].widget.attrs.pop("autofocus")
    form.fields["new_password1"].help_text = "At least 8 characters."
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    if action == "revoke":
        user.api_tokens.all().delete()
        messages.success(request, "Your tokens no longer work.")
        return redirect("account")
    token = accounts.issue_token(user) if action == "token" else None
    context = {"form": form, "token": token, "tokens": user.api_tokens.count()}
    return render(request, "accounts/account.html", context)

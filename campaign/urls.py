from django.contrib.auth import views as auth
from django.urls import include, path, re_path

from campaign.views import (
    accounts,
    acting,
    atlas,
    downloads,
    front,
    history,
    overview,
    seats,
    story,
    supply,
    things,
)

in_campaign = [
    path("", overview.dashboard, name="dashboard"),
    path("fleets/", overview.fleets, name="fleets"),
    path("stations/", overview.stations, name="stations"),
    path("roster/", overview.roster, name="roster"),
    path("battles/", overview.battles, name="battles"),
    path("history/", history.history, name="history"),
    path("entry/<int:seq>/", history.entry, name="entry"),
    path("entry/<int:seq>/digests/", story.digests, name="digests"),
    path("map/", atlas.atlas, name="map"),
    path("supply/", supply.supply, name="supply"),
    path("story/", story.chronicle, name="story"),
    path("table/", seats.table, name="table"),
    path("table/<str:seat>/invite/", seats.invite, name="invite"),
    path("backup/", downloads.backup, name="backup"),
    path("do/<str:name>/", acting.do, name="do"),
    re_path(r"^(?P<id>[a-z][0-9][0-9.-]*)/$", things.thing, name="thing"),
]
urlpatterns = [
    path("", front.front, name="front"),
    path("new/", front.new_campaign, name="new-campaign"),
    path("rules/", front.rules, name="rules"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("reset/<str:token>/", accounts.reset_password, name="reset"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("c/<slug:slug>/", include(in_campaign)),
    path("api/v1/", include("campaign.api.urls")),
]
handler404 = "campaign.views.errors.not_found"

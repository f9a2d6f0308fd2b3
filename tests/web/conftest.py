import pytest

from tests.web.club import Club


@pytest.fixture
def empty_club(db, settings):
    """The people, before there is a campaign."""
    # Each client would index all the static files on its first request.
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "whitenoise" not in each]
    return Club()


@pytest.fixture
def club(empty_club):
    """A private campaign with a battle open: see `Club.found`."""
    return empty_club.found()


@pytest.fixture
def grown(club):
    """The same with a thing of every kind, in 20 entries: see `Club.grow`."""
    return club.grow()

"""The demo campaigns. They are played through the same commands that users send."""

from django.db import transaction

from campaign.demo import ember_reach
from campaign.models import Campaign
from campaign.projections.projector import project

DEMOS = {"demo": ember_reach.play}


def load_all() -> list[tuple[str, bool]]:
    """Each demo's slug, and whether it had to be loaded."""
    return [(slug, _load(slug)) for slug in DEMOS]


@transaction.atomic
def _load(slug: str) -> bool:
    if Campaign.objects.filter(slug=slug).exists():
        return False
    project(DEMOS[slug](slug))
    return True

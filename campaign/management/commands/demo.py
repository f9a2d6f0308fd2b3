from typing import Any

from campaign import demo
from campaign.management.base import DecklogCommand


class Command(DecklogCommand):
    help = "Load the public demo campaigns, unless they are there already."

    def handle(self, **options: Any) -> None:
        for slug, loaded in demo.load_all():
            self.stdout.write(f"Loaded {slug}." if loaded else f"{slug} is already there.")

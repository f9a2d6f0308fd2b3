from typing import Any

from django.core.management import CommandParser

from campaign.importers.ship_builder import read_designs
from campaign.importers.text import read_text
from campaign.management.base import DecklogCommand, opened
from campaign.management.importing import import_for_faction
from engine.core.sentences import count


class Command(DecklogCommand):
    help = "Add the ships of a Ship Builder file to a faction, which is made if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("faction")
        parser.add_argument("file")

    def handle(self, slug: str, faction: str, file: str, **options: Any) -> None:
        with opened(file) as source:
            designs = read_designs(read_text(source))
        import_for_faction(slug, faction, "ft.import", {"designs": designs})
        self.stdout.write(f"Added {count(len(designs), 'ship')} to {faction}.")

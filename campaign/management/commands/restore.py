from typing import Any

from django.core.management import CommandParser

from campaign.log.archive import restore
from campaign.management.base import DecklogCommand, opened


class Command(DecklogCommand):
    help = "Load an export, and print a one-time link to its referee's seat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--slug", help="another address than the one it had")

    def handle(self, file: str, slug: str | None, **options: Any) -> None:
        with opened(file) as source:
            campaign = restore(source, slug)
        self.stdout.write(f"Restored {campaign.slug}.")
        self.print_claim_link(campaign)

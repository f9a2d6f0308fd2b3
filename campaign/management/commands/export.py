from typing import Any

from django.core.management import CommandParser

from campaign.log.archive import export_lines
from campaign.management.base import DecklogCommand, campaign_at


class Command(DecklogCommand):
    help = "Write a campaign's whole log to standard output, as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")

    def handle(self, slug: str, **options: Any) -> None:
        for line in export_lines(campaign_at(slug)):
            self.print_bytes(line)

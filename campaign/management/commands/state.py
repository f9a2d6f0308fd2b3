from typing import Any

from django.core.management import CommandParser

from campaign.management.base import DecklogCommand, campaign_at
from campaign.reading import Moment, Reader


class Command(DecklogCommand):
    help = "Print a campaign's state as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--at", type=int, metavar="SEQ", help="as it was known at this entry")

    def handle(self, slug: str, at: int | None, **options: Any) -> None:
        moment = None if at is None else Moment(at, as_known=True)
        self.print_json(Reader(campaign_at(slug), None, moment, host=True).published())

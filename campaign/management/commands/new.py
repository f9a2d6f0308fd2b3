from typing import Any

from django.core.management import CommandParser
from django.db import transaction

from campaign.log import writer
from campaign.management.base import DecklogCommand
from engine.campaign.founding import PRESETS, Found
from engine.core.commands import convert


class Command(DecklogCommand):
    help = "Make an empty campaign, and print a one-time link to its referee's seat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="its address, such as spring-war")
        parser.add_argument("--name", help="its name, if that is not the slug")
        parser.add_argument("--preset", choices=PRESETS, default="full-thrust")

    @transaction.atomic
    def handle(self, slug: str, name: str | None, preset: str, **options: Any) -> None:
        command = convert(Found, {"name": name or slug[:80] or "Campaign", "preset": preset})
        self.print_claim_link(writer.found(slug, command))

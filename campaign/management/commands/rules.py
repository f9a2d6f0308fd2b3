from typing import Any

from django.core.management import CommandParser

from campaign.management.base import DecklogCommand
from engine.campaign.published import publish_rules


class Command(DecklogCommand):
    help = "List the rules that can be played."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="with their texts and settings")

    def needs_database(self, options: dict[str, Any]) -> bool:
        return False

    def handle(self, json: bool, **options: Any) -> None:
        if json:
            self.print_json(publish_rules())
            return
        for rule in publish_rules():
            self.stdout.write(f"{rule['id']:24} {rule['title']}")

from typing import Any

from django.core.management import CommandParser

from campaign.log.archive import verify, verify_file
from campaign.management.base import DecklogCommand, campaign_at, opened


class Command(DecklogCommand):
    help = "Check the chain, the server dice and the replay of a campaign or an export."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("slug", nargs="?")
        what.add_argument("--file", help="an export; no database is needed")

    def needs_database(self, options: dict[str, Any]) -> bool:
        return options["file"] is None

    def handle(self, slug: str, file: str | None, **options: Any) -> None:
        if file is None:
            checked = verify(campaign_at(slug))
        else:
            with opened(file) as source:
                checked = verify_file(source)
        self.stdout.write(
            f"All {checked.entries} entries are sound. The head hash is {checked.head}.\n"
            f"Server dice: {checked.dice_checked} checked, "
            f"{checked.dice_unchecked} unchecked because their secret is not revealed."
        )

import re
from typing import Any

from django.core.management import CommandError, CommandParser

from campaign.log.archive import verify, verify_file
from campaign.management.base import DecklogCommand, campaign_at, opened


class Command(DecklogCommand):
    help = "Check the chain, the server dice and the replay of a campaign or an export."

    def add_arguments(self, parser: CommandParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("slug", nargs="?")
        what.add_argument("--file", help="an export; no database is needed")
        parser.add_argument("--hash", default="", help="a head hash you kept, to find in the chain")

    def needs_database(self, options: dict[str, Any]) -> bool:
        return options["file"] is None

    def handle(self, slug: str, file: str | None, hash: str, **options: Any) -> None:
        kept = hash.strip().lower()
        if hash and not re.fullmatch("[0-9a-f]{12,64}", kept):
            raise CommandError("A hash is 12 to 64 hexadecimal digits.")
        if file is None:
            checked = verify(campaign_at(slug), kept)
        else:
            with opened(file) as source:
                checked = verify_file(source, kept)
        if kept and checked.kept_at is None:
            raise CommandError(
                f"{kept} is not in this chain: it is newer than the log, or history was rewritten."
            )
        self.stdout.write(
            f"All {checked.entries} entries are sound. The head hash is {checked.head}."
        )
        if checked.sealed:
            self.stdout.write(
                f"{checked.sealed} are sealed from this viewer, so only the chain was checked."
            )
        else:
            self.stdout.write(
                f"Server dice: {checked.dice_checked} checked, "
                f"{checked.dice_unchecked} unchecked because their secret is not revealed."
            )
        if kept:
            self.stdout.write(
                f"Your hash is that of entry {checked.kept_at}. Nothing up to it has changed."
            )

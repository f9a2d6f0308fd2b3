from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, CommandParser

from campaign import accounts
from campaign.management.base import DecklogCommand


class Command(DecklogCommand):
    help = "Print a one-time link that lets someone set a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            raise CommandError(f"There is no account called “{username}”.")
        self.stdout.write(settings.SITE_URL + accounts.invite(None, user=user))

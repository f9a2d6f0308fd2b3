from django.apps import AppConfig
from django.db.models.signals import post_migrate

from campaign.log import triggers


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        # SQLite drops a table's triggers whenever a migration remakes it.
        post_migrate.connect(triggers.install, sender=self)

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")

app = Celery("decklog", include=["campaign.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# The web server's threads must find this app too, not only the thread that made it.
app.set_default()

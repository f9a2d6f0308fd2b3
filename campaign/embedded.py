"""A real Celery worker in a thread of the web server, for running with no other service."""

import sys
import threading
import time

from celery.worker import WorkController
from django.conf import settings

from campaign import tasks
from campaign.celery import app


def start_worker() -> None:
    # With the default interval, a busy task makes each request wait many times as long.
    sys.setswitchinterval(0.0005)
    worker = WorkController(
        app=app,
        pool_cls="solo",
        concurrency=1,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    threading.Thread(target=_keep_catching_up, name="timer", daemon=True).start()
    tasks.embedded_worker_running = True


def _keep_catching_up() -> None:
    while True:
        tasks.send(tasks.catch_up)
        time.sleep(settings.CATCH_UP_SECONDS)

"""Decklog's Django project and its one app."""

from campaign.celery import app

__all__ = ["app"]

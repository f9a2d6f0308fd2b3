"""Everything here can be left alone. docs/server.md lists the environment variables."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from campaign import data_folder, limits

PACKAGE = Path(__file__).resolve().parent
DATA_FOLDER = data_folder.locate()
SITE_URL = (os.environ.get("DECKLOG_URL") or "http://127.0.0.1:8000").rstrip("/")
REDIS_URL = os.environ.get("REDIS_URL", "")

SECRET_KEY = os.environ.get("DECKLOG_SECRET_KEY") or data_folder.secret_key(DATA_FOLDER)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", urlsplit(SITE_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "campaign.views.errors.stale_form"
SESSION_COOKIE_AGE = 90 * 24 * 3600
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = SITE_URL.startswith("https:")
SECURE_REDIRECT_EXEMPT = ["^health/$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These ask for HSTS on subdomains and in browsers' lists, which would bind a club's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "campaign",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "campaign.middleware.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "campaign.limiting.limit_rate",
    "campaign.limiting.limit_size",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "campaign.middleware.Outages",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "campaign.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel has them inside the package, where APP_DIRS finds them first.
        "DIRS": [] if (PACKAGE / "templates").is_dir() else [PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "campaign.templatetags.decklog",
                "campaign.templatetags.lines",
                "campaign.templatetags.sheets",
                "campaign.templatetags.drawings",
                "campaign.templatetags.remembering",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FILE_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.FORM_FIELDS
REQUESTS_A_MINUTE = int(os.environ.get("DECKLOG_RATE_LIMIT") or limits.REQUESTS_A_MINUTE)

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(os.environ["DATABASE_URL"])
    if os.environ.get("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "decklog.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
SQLITE_OPTIONS = {
    # A deferred transaction that turns into a write fails at once instead of waiting.
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
    # Without recursive triggers, INSERT OR REPLACE would get past the delete trigger.
    "init_command": (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON"
    ),
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = SQLITE_OPTIONS
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "front"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together: a club shares an address, and a stranger may know a referee's name.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_CALLABLE = "campaign.views.errors.locked_out"
USE_I18N = False
TIME_ZONE = "UTC"

EMAIL_HOST = os.environ.get("EMAIL_HOST", "")
EMAIL_PORT = int(os.environ.get("EMAIL_PORT") or 587)
EMAIL_HOST_USER = os.environ.get("EMAIL_HOST_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("EMAIL_HOST_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and (EMAIL_PORT == 587 or bool(EMAIL_HOST_PASSWORD))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("DEFAULT_FROM_EMAIL") or f"decklog@{ALLOWED_HOSTS[-1]}"
SENDS_MAIL = bool(EMAIL_HOST)

# A message is only a wake-up, so losing one is better than keeping a player waiting.
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_timeout": 0.5, "socket_connect_timeout": 0.5}
    if REDIS_URL
    else {"polling_interval": 0.02}
)
CELERY_TASK_DEFAULT_QUEUE = os.environ.get("DECKLOG_QUEUE") or "decklog"
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CATCH_UP_SECONDS = int(os.environ.get("DECKLOG_CATCH_UP_SECONDS", "30"))
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_FOLDER / "beat-schedule")
CELERY_BEAT_SCHEDULE = {
    "catch-up": {"task": "campaign.tasks.catch_up", "schedule": CATCH_UP_SECONDS}
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "campaign.api.tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": ["campaign.api.wire.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["campaign.api.wire.Renderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["campaign.throttle.Throttle"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "campaign.api.wire.Negotiation",
    "EXCEPTION_HANDLER": "campaign.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Decklog API",
    "DESCRIPTION": "Every command that the pages have, and all that they show you.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": ["campaign.api.schema.add_commands"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

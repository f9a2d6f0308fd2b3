"""The product's own settings, on a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["DECKLOG_DATA"] = tempfile.mkdtemp(prefix="decklog-tests-")
atexit.register(shutil.rmtree, os.environ["DECKLOG_DATA"], ignore_errors=True)
os.environ.pop("REDIS_URL", None)
os.environ["DATABASE_URL"] = os.environ.get("DECKLOG_TEST_DATABASE_URL", "")

from campaign.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

"""Importing these modules registers their models with the admin site."""

from accounts.admin import players, users  # noqa: F401

"""Importing these modules registers their models with the admin site."""

from turns.admin import games, schedules, turns  # noqa: F401

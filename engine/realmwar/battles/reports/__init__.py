"""Stored battle reports, and the documents and replays that each viewer receives."""

"""Stored battle reports and battle plans."""

"""Stored relations and treaties."""

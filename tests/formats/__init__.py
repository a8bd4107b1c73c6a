"""Backups of sample games, one for each released set of format versions. Every later release must read them."""

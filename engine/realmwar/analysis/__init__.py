"""Simulations that change no game: sides, odds, previews and comparisons of results."""

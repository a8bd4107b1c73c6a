"""Each realm's report of a turn."""

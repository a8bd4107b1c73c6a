"""Revenue, upkeep and recruiting."""

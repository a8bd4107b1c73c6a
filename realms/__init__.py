"""Games, realms, regions, units, stances and the event feed."""

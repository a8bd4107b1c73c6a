"""The tables of realms, regions, routes and units, and estimates of their strength."""

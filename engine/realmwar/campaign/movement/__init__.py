"""Pathfinding, marches and retreats."""

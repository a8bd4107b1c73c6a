"""Previews of a player's change, computed from what the realm knows."""

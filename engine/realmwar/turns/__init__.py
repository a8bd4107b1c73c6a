"""The world, the composed ruleset, turn resolution, fog of war and the digest."""

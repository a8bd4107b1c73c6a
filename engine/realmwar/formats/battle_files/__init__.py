"""Battle files, each of which defines one battle to simulate. `examples` holds the shipped ones."""

"""Reading, validating, patching and writing world files."""

"""The calls that make those objects."""

"""Proves Procedures, by running them on ranges and symbolic values: every lane of every pass."""

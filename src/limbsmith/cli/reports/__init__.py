"""Lays out what `explain` finds, for the terminal or as JSON."""

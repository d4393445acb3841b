"""Checks contestants against each other, and times them by turns."""

"""Lays out a plan for the terminal, or as JSON."""

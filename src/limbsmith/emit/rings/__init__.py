"""Prints the Procedures of a ring as C."""

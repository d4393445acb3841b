"""Builds the Procedures of a ring GF(q)[x]/(f)."""

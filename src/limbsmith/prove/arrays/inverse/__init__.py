"""Proves that a Procedure of divsteps inverts in a ring."""

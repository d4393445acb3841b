"""Inversion in a ring, by the constant-time divsteps of Bernstein and Yang."""

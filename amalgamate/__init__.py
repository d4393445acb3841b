"""Writes the C library as one source and one header. It needs only Python's standard library."""

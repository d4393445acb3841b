"""Procedures over arrays of coefficients: counted loops around short stages of lane operations."""

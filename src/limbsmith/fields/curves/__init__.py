"""Curves that have names: their parameters, and the constants that the library needs of them."""

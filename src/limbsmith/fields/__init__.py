"""Finite fields: how they are typed and named, and exact arithmetic in them."""

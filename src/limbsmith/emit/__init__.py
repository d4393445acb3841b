"""Prints proved code as C. Nothing here computes: all arithmetic comes from a Proof."""

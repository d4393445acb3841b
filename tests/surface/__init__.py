"""The public surface: what a later release must keep. `python -m surface` records what is new.

Each file in `recorded` has a line for each item, as `name` or `name: description`. To break a
promise on purpose, delete its line by hand.
"""

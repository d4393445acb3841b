"""The machine at hand: its CPU, and its C compiler."""

"""Pipeline models, what a Program costs on them, and the order in which it costs least."""

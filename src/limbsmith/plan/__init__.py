"""The planner: enumerates schemes, ranks them by modelled cost, and keeps the best that proves."""

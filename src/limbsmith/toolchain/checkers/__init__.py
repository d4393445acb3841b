"""The constant-time checkers. Each runs the cases of a harness, and gives Findings."""

"""What each command does: it calls a workflow, and prints the outcome."""

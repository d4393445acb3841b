"""Runs the manual's examples and follows its links. CONTRIBUTING.md gives the convention."""

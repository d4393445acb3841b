"""limbsmith: proved, constant-time finite-field arithmetic, generated for a CPU.

The public interfaces are the `limbsmith` command, `limbsmith.crypto` and `limbsmith.formula`. All
else is internal to the generator, and may change in any release.
"""

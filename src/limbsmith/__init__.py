"""limbsmith: proved, constant-time finite-field arithmetic, generated for a CPU.

The public interfaces are the `limbsmith` command and `limbsmith.crypto`. Every other subpackage is
internal to the generator, and may change in any release.
"""

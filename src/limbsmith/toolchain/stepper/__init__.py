"""Runs x86-64 machine code one instruction at a time, and records every address that it uses.

The CPU itself runs every instruction that it has, from a copy, so there are no traps and no
privileges are needed. AVX-512 instructions that it lacks are emulated, so that code for them can be
tested and traced on any machine with AVX2.
"""

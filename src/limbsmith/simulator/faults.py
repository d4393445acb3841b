"""The ways in which a simulated program fails."""

from limbsmith.errors import InputError


class SimulationError(InputError):
    """The program cannot go on. The message says why, and at which instruction."""


class TrapError(Exception):
    """An instruction failed, for the given reason. The machine adds where."""


class AccessError(TrapError):
    """The reason completes "the address ...". The machine adds which address."""

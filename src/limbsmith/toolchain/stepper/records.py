"""The structures of stepper.h, field for field."""

from ctypes import Structure, c_uint64
from enum import IntEnum

NO_REGISTER = 16

OperandKind = IntEnum("OperandKind", "ABSENT VECTOR MASK GENERAL MEMORY IMMEDIATE", start=0)
Action = IntEnum("Action", "NATIVE EMULATE BRANCH JUMP CALL RETURN CPUID XGETBV", start=0)


def _words(names: str) -> list[tuple[str, type[c_uint64]]]:
    return [(name, c_uint64) for name in names.split()]


class Operand(Structure):
    _fields_ = (*_words("kind number bytes"),)


class Address(Structure):
    _fields_ = (*_words("base index scale displacement loaded stored"),)


class Record(Structure):
    """`struct instruction`."""

    _fields_ = (
        *_words("pc length action copy condition variable_time uses_vectors zeroes_upper"),
        *_words("borrowed counter repeats accesses"),
        ("addresses", Address * 2),
        ("indices", Operand),
        *_words("index_count"),
        ("selector", Operand),
        *_words("elements zeroing broadcast element_bytes source_bytes memory_bytes"),
        ("operands", Operand * 4),
        *((name, c_uint64 * 2) for name in ("reads", "writes", "steers", "byte_from", "byte_to")),
        *_words("changes run visits"),
    )


class State(Structure):
    """`struct machine`."""

    _fields_ = (
        ("general", c_uint64 * (NO_REGISTER + 1)),
        *_words("flags"),
        ("masks", c_uint64 * 8),
        ("vectors", c_uint64 * (32 * 8)),
        *_words("has_avx512"),
        ("hidden", c_uint64 * 4),
        ("pretended", c_uint64 * 4),
        *_words("steps digest last_pc variable_time_pc follows_secret steered_pc counts_visits"),
    )

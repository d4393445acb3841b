"""The stepper runs several instructions at once, and must still see each of their addresses."""

import ctypes
import mmap

import pytest

from limbsmith.toolchain.loaded import machine
from support.tools import need_stepper

CODE = mmap.mmap(-1, 4096, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
TABLE = ctypes.create_string_buffer(4096)
# Each takes a secret byte from [rsi] to rax, by another way of writing a register.
TO_RAX = {
    "movzx": "0fb606",
    "low byte": "8a06",
    "high byte": "8a26",
    "xchg": "8a0e 4891",
    "mul": "b003 f626",
    "cmov": "b108 803e00 0f45c1",
    "pop": "8a0e 51 58",
    "vector": "660f6e06 660f7ec0",
}
# nop; mov dl, [rdi + rax]; xor eax, eax; nop; ret
LOOK_UP = "90 8a1407 31c0 90 c3"


def placed(text):
    need_stepper()
    start = ctypes.addressof(ctypes.c_char.from_buffer(CODE)) + CODE.tell()
    return start, start + CODE.write(bytes.fromhex(text))


@pytest.mark.parametrize("name", TO_RAX)
def test_an_address_that_straight_code_computes_is_traced_and_tainted(name):
    function, end = placed(f"90 {TO_RAX[name]} {LOOK_UP}")
    secret = ctypes.c_uint32()
    table, at = ctypes.addressof(TABLE), ctypes.addressof(secret)
    first = machine().call(function, table, at, secret=range(at, at + 1))
    assert machine().call(function, table, at).digest == first.digest
    secret.value = 1
    assert machine().call(function, table, at).digest != first.digest
    assert first.steered == end - 7


def test_a_limit_stops_at_any_instruction():
    function, _ = placed("fec0" * 5 + "c3")
    traces = [machine().call(function, limit=limit) for limit in range(1, 6)]
    assert [(x.result, x.steps, x.last - function) for x in traces] == [
        (n, n, 2 * n - 2) for n in range(1, 6)
    ]

"""Adds to a Program the loads and stores that a finite register file forces."""

from dataclasses import replace
from typing import NamedTuple

from limbsmith.ir.program import Program
from limbsmith.schedule.pipelines import work_of
from limbsmith.targets.target import Target


class Instruction(NamedTuple):
    work: str
    out: int
    args: tuple[int, ...] = ()
    reloaded_for: int | None = None


def reloads(program: Program, target: Target) -> dict[int, list[int]]:
    """For each operation, the inputs and constants that are best fetched afresh just before it.

    Left alone, a compiler loads each once and then copies it to the stack. It also needs more
    registers than the ideal allocation does, so this plans with two thirds of them.
    """
    leaves = {op.out for op in program.ops if not op.args}
    stream, _ = with_spills(program, replace(target, registers=2 * target.registers // 3 + 1))
    wanted: dict[int, list[int]] = {}
    for instruction in stream:
        if instruction.reloaded_for is not None and instruction.out in leaves:
            wanted.setdefault(instruction.reloaded_for, []).append(instruction.out)
    return wanted


def with_spills(program: Program, target: Target) -> tuple[list[Instruction], int]:
    """The instructions, and how many of them are spills or reloads.

    The word that is needed furthest in the future leaves first (Belady's rule), which is about
    the best that a compiler's allocator can do.
    """
    uses: dict[int, list[int]] = {op.out: [] for op in program.ops}
    for index, op in reversed(list(enumerate(program.ops))):
        for arg in op.args:
            uses[arg].append(index)
    works, sizes = _works_and_sizes(program, target)
    results = {word for port in program.outputs for word in port.words}
    in_memory = {op.out for op in program.ops if not op.args} | results
    resident: dict[int, int] = {}
    stream: list[Instruction] = []
    spills = 0
    for op in program.ops:
        for arg in op.args:
            if arg not in resident:
                stream += [Instruction("load", arg, reloaded_for=op.out)] * sizes[arg]
                spills += sizes[arg]
            uses[arg].pop()
            resident[arg] = sizes[arg]
        # A multiply-add overwrites its accumulator.
        if op.kind in ("mlau", "mlas", "madlo", "madhi") and uses[op.args[0]]:
            stream.append(Instruction("copy", -1))
        stream.append(Instruction(works[op.out], op.out, op.args))
        if op.out in results:
            stream.append(Instruction("store", -1, (op.out,)))
        resident[op.out] = sizes[op.out]
        for word in (*op.args, op.out):
            if not uses[word]:
                resident.pop(word, None)
        # One register stays free for the operand that comes from memory.
        while sum(resident.values()) >= target.registers:
            victim = max(resident, key=lambda word: uses[word][-1] if sizes[word] else 0)
            if victim not in in_memory:
                in_memory.add(victim)
                stream += [Instruction("store", -1, (victim,))] * sizes[victim]
                spills += sizes[victim]
            del resident[victim]
    return stream, spills


def _works_and_sizes(program: Program, target: Target) -> tuple[dict[int, str], dict[int, int]]:
    """For each word: the row of the timings that makes it, and the registers that it takes."""
    known: dict[tuple[str, int, int], tuple[str, int]] = {}
    works, sizes = {}, {}
    for op in program.ops:
        key = op.kind, op.width, op.imm
        if key not in known:
            work = work_of(op, target)
            is_immediate = work == "free" and not op.args
            known[key] = work, 0 if is_immediate else target.registers_for(op.width)
        works[op.out], sizes[op.out] = known[key]
    return works, sizes

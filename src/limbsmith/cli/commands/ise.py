"""The commands that simulate a MIPS32 program: ise run and ise check."""

import json
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TextIO

from limbsmith.cli.tables import table
from limbsmith.errors import InputError, LimbsmithError
from limbsmith.simulator.core import EXTENSION, WIDTHS, Core
from limbsmith.simulator.elf import Executable, read_elf
from limbsmith.simulator.instructions import REGISTERS
from limbsmith.simulator.isa import Kind
from limbsmith.simulator.leaks import find_leak, sample_secrets
from limbsmith.simulator.machine import Machine, Trace
from limbsmith.simulator.pipeline import Stall
from limbsmith.simulator.results import Cost, Run, Step

_MAX_SECRET_BYTES = 1 << 16


def run(
    elf: Path,
    arguments: Sequence[str],
    call: str | None,
    multiplier: str,
    without: Sequence[str],
    limit: int,
    *,
    early: bool,
    trace: bool,
    use_json: bool,
) -> None:
    core, executable = core_of(multiplier, without, early=early), read_elf(elf)
    written = {1: bytearray(), 2: bytearray()}

    def output(descriptor: int, data: bytes) -> None:
        written[descriptor] += data
        if not use_json:
            stream = sys.stdout if descriptor == 1 else sys.stderr
            stream.flush()
            stream.buffer.write(data)
            stream.buffer.flush()

    machine = Machine(executable, core, output)
    printer = partial(_print_step, executable, sys.stderr if use_json else sys.stdout)
    done = _start(machine, elf, call, arguments, limit, printer if trace else None)
    if use_json:
        print(json.dumps(_record(machine, done, written, is_call=call is not None)))
        return
    if written[1] and not written[1].endswith(b"\n"):
        print()
    print("\n".join(_report(machine, done, call)))


def check(
    elf: Path,
    arguments: Sequence[str],
    call: str | None,
    secret: str,
    multiplier: str,
    without: Sequence[str],
    limit: int,
    *,
    early: bool,
) -> None:
    core, executable = core_of(multiplier, without, early=early), read_elf(elf)
    size = executable.sizes.get(secret)
    if not size:
        raise InputError(f"the program has no variable {secret!a} of a known size")
    if size > _MAX_SECRET_BYTES:
        raise InputError(f"{secret} has {size} bytes; a secret may have {_MAX_SECRET_BYTES}")

    def run_with(value: bytes, trace: Trace) -> None:
        machine = Machine(executable, core)
        machine.write(secret, value)
        _start(machine, elf, call, arguments, limit, trace)

    secrets = sample_secrets(size)
    if leak := find_leak(run_with, secrets):
        place = executable.place(leak.instruction.pc)
        raise LimbsmithError(f"{leak.problem}: `{leak.instruction}` at {place}")
    print(f"ok: the same branches, addresses and cycles for {len(secrets)} values of {secret}")


def core_of(multiplier: str, without: Sequence[str], *, early: bool) -> Core:
    widths = {f"32x{width}": width for width in WIDTHS}
    if multiplier not in widths:
        raise InputError(f"the multiplier must be one of {', '.join(widths)}, not {multiplier!a}")
    names = (each for name in without for each in (EXTENSION if name == "all" else [name]))
    return Core(widths[multiplier], early).without(*names)


def _start(
    machine: Machine,
    elf: Path,
    call: str | None,
    arguments: Sequence[str],
    limit: int,
    trace: Trace | None,
) -> Run:
    if call is None:
        argv = [os.fsencode(each) for each in (elf.name, *arguments)]
        return machine.run(argv, limit=limit, trace=trace)
    return machine.call(call, *map(_number_or_symbol, arguments), limit=limit, trace=trace)


def _number_or_symbol(text: str) -> int | str:
    try:
        number = int(text, 0)
    except ValueError:
        return text
    if not -(1 << 31) <= number < 1 << 32:
        raise InputError(f"the argument {text!a} does not fit in 32 bits")
    return number


def _print_step(executable: Executable, stream: TextIO, step: Step) -> None:
    instruction, notes = step.instruction, []
    if instruction.writes:
        notes.append(f"{REGISTERS[instruction.writes]}={step.result:#x}")
    if instruction.kind in (Kind.PRODUCT, Kind.ACCUMULATE, Kind.DIVIDE):
        notes.append(f"acc={step.accumulator:#x}")
    if step.address is not None:
        notes.append(f"[{step.address:#010x}]")
    for stalls, verb in ((step.waits, "waited"), (step.holds, "then lost")):
        if stalls:
            notes.append(f"{verb} {len(stalls)} ({stalls[0]})")
    place = executable.place(instruction.pc)
    print(f"{step.cycle:>8}  {place:<32}  {instruction!s:<26}", *notes, file=stream)


def _figures(cost: Cost) -> dict[str, object]:
    stalls = {str(cause): cost.stalls[cause] for cause in Stall}
    return {"cycles": cost.cycles, "instructions": cost.instructions, "stalls": stalls}


def _record(
    machine: Machine, done: Run, written: dict[int, bytearray], *, is_call: bool
) -> dict[str, object]:
    core = machine.core
    return {
        "multiplier": f"32x{core.width}",
        "early_finish": core.finishes_early,
        "extension": sorted(core.extension),
        "result" if is_call else "exit_status": done.result,
        **_figures(done.total),
        "functions": {
            name: {"calls": cost.calls, **_figures(cost)} for name, cost in done.functions.items()
        },
        "unserved_system_calls": machine.unserved_calls,
        "stdout": written[1].decode(errors="backslashreplace"),
        "stderr": written[2].decode(errors="backslashreplace"),
    }


def _report(machine: Machine, done: Run, call: str | None) -> list[str]:
    total, core = done.total, machine.core
    causes = [cause for cause in Stall if total.stalls[cause]]
    rows: list[list[object]] = [["function", "calls", "cycles", "share", "instructions", *causes]]
    for name, cost in (*done.functions.items(), ("total", total)):
        share = f"{cost.cycles / max(total.cycles, 1):.1%}"
        counts = (cost.instructions, *(cost.stalls[cause] for cause in causes))
        rows.append([name, f"{cost.calls:,}", f"{cost.cycles:,}", share])
        rows[-1] += (f"{count:,}" for count in counts)
    ending = f"Exit status {done.result}" if call is None else f"Result {done.result:#x}"
    timing = "that finishes early" if core.finishes_early else "of fixed latency"
    lines = [
        f"{ending} after {total.cycles:,} cycles, on a 32x{core.width} multiplier {timing}.",
        f"Stalls: {', '.join(f'{cause} {total.stalls[cause]:,}' for cause in causes) or 'none'}.",
        "",
        *table(rows, "<" + ">" * (len(rows[0]) - 1)),
    ]
    if machine.unserved_calls:
        numbers = ", ".join(map(str, machine.unserved_calls))
        lines += ["", f"These system calls are not simulated, and failed with ENOSYS: {numbers}."]
    return lines

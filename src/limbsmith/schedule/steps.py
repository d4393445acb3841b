"""Groups a Program's operations into the steps that become one instruction each.

A sum and its carry are one step, and so are the halves of a product, and a shift across two words.
A result is stored once it exists and all that it may overwrite has been read.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from limbsmith.ir.ops import PAIRS, Op, low
from limbsmith.ir.program import BLOCKS, Port, Program, group_of

STATE = "state"
UNUSED = -1
_IN_MEMORY = ("limbs", "bytes", "blocks", "shared")


@dataclass(frozen=True, slots=True)
class Step:
    """`out` is a word, and `extra` a flag or a high half; either may be UNUSED.

    Beside the kinds of operation there are `funnel` (the pair of words shifted right by `imm`),
    `peel` (the top bit into a flag), `move`, `store` (through a pointer, at `imm`) and `return`.
    """

    kind: str
    args: tuple[int, ...]
    out: int = UNUSED
    extra: int = UNUSED
    imm: int = 0
    phase: str = ""


@dataclass(frozen=True)
class Steps:
    """`parameters` gives the value that each parameter of the C function is, in their order.
    `behind` gives each input word's pointer and offset."""

    steps: list[Step]
    parameters: dict[str, int]
    constants: dict[int, int]
    behind: dict[int, tuple[int, int]]


def steps_of(
    program: Program,
    word_bits: int,
    state: Collection[str],
    arrange: Callable[[Sequence[Step]], list[Step]] = list,
) -> Steps:
    """The ports in `state` are, in that order, the members of one structure. `arrange` may split
    and reorder the arithmetic, before the stores are placed."""
    aliases: dict[int, int] = {}
    for op in program.ops:
        if op.kind in ("copy", "zext"):
            aliases[op.out] = aliases.get(op.args[0], op.args[0])
    steps = arrange(_arithmetic(program, word_bits, aliases))
    constants = {op.out: low(op.imm, op.width) for op in program.ops if op.kind == "const"}
    return with_stores(program, word_bits, state, steps, aliases, constants)


def with_stores(
    program: Program,
    word_bits: int,
    state: Collection[str],
    steps: list[Step],
    aliases: Mapping[int, int],
    constants: dict[int, int],
) -> Steps:
    """Completes the steps of the arithmetic. `aliases` gives the value of a word, if it differs."""
    parameters = {STATE: -2} if state else {}
    for port in (*program.outputs, *program.inputs):
        if port.kind == "blocks":
            parameters.setdefault(BLOCKS, -2 - len(parameters))
        elif port.kind in _IN_MEMORY and port.name not in state:
            parameters.setdefault(port.name, -2 - len(parameters))
        elif port in program.inputs and port.name not in state:
            parameters[port.name] = port.words[0]

    def place(port: Port, index: int) -> tuple[int, int]:
        if port.kind == "blocks":
            words = group_of(program, port) * len(port.words) + index
            return parameters[BLOCKS], words * word_bits // 8
        member = list(state).index(port.name) if port.name in state else 0
        pointer = parameters[STATE if port.name in state else port.name]
        return pointer, (member * len(port.words) + index) * word_bits // 8

    stored = [port for port in program.inputs if port.kind in _IN_MEMORY]
    behind = {word: place(port, i) for port in stored for i, word in enumerate(port.words)}
    results = {port: [aliases.get(word, word) for word in port.words] for port in program.outputs}
    # An input that is passed on as it is must be read before anything is written over it.
    passed = sorted({word for words in results.values() for word in words if word in behind})
    moved = {word: -2 - len(parameters) - i for i, word in enumerate(passed)}
    steps += [Step("move", (word,), copy) for word, copy in moved.items()]

    ready = {value: i for i, step in enumerate(steps) for value in (step.out, step.extra)}
    last_read = {arg: i for i, step in enumerate(steps) for arg in step.args}
    after: dict[int, list[Step]] = {}
    for port, words in results.items():
        for index, word in enumerate(moved.get(word, word) for word in words):
            if port.kind == "lanes":
                after.setdefault(len(steps), []).append(Step("return", (word,)))
                continue
            overwritten = [
                last_read.get(source.words[index], -1)
                for source in stored
                if source.kind == port.kind == "limbs"
                and index < len(source.words)
                and (source.name == port.name or not (source.name in state and port.name in state))
            ]
            pointer, offset = place(port, index)
            when = max([ready.get(word, len(steps) - 1), *overwritten])
            after.setdefault(when, []).append(Step("store", (word, pointer), imm=offset))
    ordered = [
        step
        for i in range(-1, len(steps) + 1)
        for step in (*steps[max(i, 0) : i + 1], *after.get(i, ()))
    ]
    return Steps(ordered, parameters, constants, behind)


def _arithmetic(program: Program, bits: int, aliases: dict[int, int]) -> list[Step]:
    ops = {op.out: op for op in program.ops}
    users = Counter(arg for op in program.ops for arg in op.args)
    users.update(word for port in program.outputs for word in port.words)
    steps: dict[int, Step] = {}
    # For each instruction, the step that may still lack one of its two results.
    open_steps: dict[tuple[str, tuple[int, ...], int], int] = {}
    for op in program.ops:
        if not op.args or op.out in aliases:
            continue
        kind, args, imm = str(PAIRS.get(op.kind, op.kind)), op.args, op.imm
        parts = [ops[arg] for arg in args]
        if _is_funnel(op, parts, bits) and all(users[arg] == 1 for arg in args):
            for part in parts:
                del steps[part.out]
            kind, args, imm = "funnel", (parts[0].args[0], parts[1].args[0]), parts[0].imm
        elif _is_peel(op, parts, bits):
            kind, args, imm = "peel", args[:1], bits - 1
        is_extra = op.kind in PAIRS or op.width == 1
        key = open_steps.get((kind, args, imm), op.out)
        if key not in steps or (steps[key].extra if is_extra else steps[key].out) != UNUSED:
            key = open_steps[kind, args, imm] = op.out
        step = steps.get(key, Step(kind, ()))
        steps[key] = Step(
            kind,
            tuple(aliases.get(arg, arg) for arg in args),
            step.out if is_extra else op.out,
            op.out if is_extra else step.extra,
            imm,
            op.phase,
        )
    return list(steps.values())


def _is_funnel(op: Op, parts: list[Op], bits: int) -> bool:
    shifts = [part.kind for part in parts] == ["shr", "shl"]
    return op.kind == "or" and shifts and parts[0].imm + parts[1].imm == bits


def _is_peel(op: Op, parts: list[Op], bits: int) -> bool:
    if op.kind == "and":
        return parts[1].kind == "const" and parts[1].imm == (1 << (bits - 1)) - 1
    return op.kind == "bit" and op.imm == bits - 1

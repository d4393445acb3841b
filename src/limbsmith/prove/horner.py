"""Proves that a loop computes a polynomial hash, for any number of blocks.

Let V be what `leave` would give. Followed lane by lane as polynomials, V after `enter` must be the
hash of the blocks that it read, and V after a step must be V before it, hashed on by its blocks.
The running value is any polynomial there, and the rest of the state is as `enter` left it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.fields.hashes import PolynomialHash
from limbsmith.ir.hoisting import KEPT, ROWS, Hoisted
from limbsmith.ir.ops import Op, picked
from limbsmith.ir.program import Program, needed_for
from limbsmith.prove.claim import Claim, Proof, ProofError
from limbsmith.prove.composition import prove_loop
from limbsmith.prove.polynomial import Polynomial
from limbsmith.prove.programs import prove

_Lanes = Sequence[Polynomial]


@dataclass(frozen=True)
class Pass:
    """A step as it runs, and the Proof of its parts together. Only `prove_pass` makes one."""

    code: Hoisted
    proof: Proof

    @property
    def groups(self) -> int:
        return len(_blocks_of(self.proof.program))


@dataclass(frozen=True)
class HashProof:
    """`enter`, any passes and `leave` take a sum to its hash with all the blocks that they read. A
    pass with a condition leaves out the pad where that is clear. Only `prove_hash` makes one."""

    hashed: PolynomialHash
    enter: Proof
    passes: tuple[Pass, ...]
    leave: Proof

    @property
    def opening_groups(self) -> int:
        return len(_blocks_of(self.enter.program))


def prove_pass(code: Hoisted, whole: Program, claim: Claim, lanes: int = 1) -> Pass:
    """`whole` gives the ports. What the prelude reads must be the same in every pass."""
    prelude, body = code.prelude, code.body
    parts = [body, prelude] if prelude else [body]
    own = [port for part in parts for port in part.inputs if port.name not in (KEPT, ROWS)]
    kept = [port for port in body.inputs if port.name == KEPT]
    given = [port for port in (prelude.outputs if prelude else ()) if port.name != ROWS]
    if not set(own) <= set(whole.inputs) or kept != given:
        raise ProofError(f"{whole.name}: its parts do not agree on their ports")
    for port in prelude.inputs if prelude else ():
        if port.kind == "blocks" or port.name in claim.outputs:
            raise ProofError(f"{whole.name}: {port.name} changes, but is read only once")
    early = {op.out: op for op in (prelude.ops if prelude else ())}
    spread = _spread(code, whole, lanes)
    if not spread.keys().isdisjoint(early):
        raise ProofError(f"{whole.name}: a word is both computed and read from a row")
    early |= spread
    passed = {word for port in body.inputs if port not in own for word in port.words}
    for op in body.ops:
        is_passed = op.kind == "input" and op.out in passed and op.out in early
        if early.get(op.out, op) != op and not (is_passed and early[op.out].width == op.width):
            raise ProofError(f"{whole.name}: its parts do not agree on {op}")
    ops = (*early.values(), *(op for op in body.ops if op.out not in early))
    used = needed_for(ops, (op.out for op in body.ops))
    ops = tuple(op for op in ops if op.out in used)
    return Pass(code, prove(Program(whole.name, whole.inputs, body.outputs, ops), claim))


def _spread(code: Hoisted, whole: Program, lanes: int) -> dict[int, Op]:
    """Operations of `whole` that give just what the body reads from the lanes of rows. To take a
    lane of a result is to operate on that lane of each argument."""
    prelude, found = code.prelude, dict[int, Op]()
    meant = {op.out: op for op in whole.ops}
    early = {op.out: op for op in (prelude.ops if prelude else ())}
    outputs = prelude.outputs if prelude else ()
    rows = [word for port in outputs if port.name == ROWS for word in port.words]
    read = {word for port in code.body.inputs if port.name == ROWS for word in port.words}

    def is_lane_of(word: int, row: int, lane: int) -> bool:
        op, on_row = meant[word], early[row]
        if on_row.kind == "const":
            return word == row
        if op.kind == "pick":
            fits = op.args == (row, row) and set(picked(op.imm, lanes)) == {lane}
        else:
            alike = (op.kind, op.width, op.imm) == (on_row.kind, on_row.width, on_row.imm)
            pairs = zip(op.args, on_row.args, strict=True)
            fits = alike and bool(op.args) and all(is_lane_of(x, y, lane) for x, y in pairs)
        found[word] = op
        return fits

    for op in (op for op in code.body.ops if op.out in read):
        index, lane = divmod(op.imm, lanes)
        if not (0 <= index < len(rows) and is_lane_of(op.out, rows[index], lane)):
            raise ProofError(f"{whole.name}: t{op.out} is not the lane of a row that it reads")
    return found


def prove_hash(
    hashed: PolynomialHash, order: Sequence[int], enter: Proof, passes: Sequence[Pass], leave: Proof
) -> HashProof:
    """Lane i of a port of blocks holds block `order[i]` of its group."""
    steps = [each.proof for each in passes]
    prove_loop("the hash", enter, steps, leave)
    p, lanes = hashed.field.modulus, len(order)
    if sorted(order) != list(range(lanes)) or any(
        x.claim.modulus != p for x in (enter, *steps, leave)
    ):
        raise ProofError("the hash: a block has no lane, or a part is for another field")
    fresh: Iterator[Polynomial] = map(Polynomial.variable, count())
    key, given, whole = next(fresh), next(fresh), next(fresh)
    shared = {"key": [key] * lanes, "sum": [given] * lanes, "whole": [whole] * lanes}

    def value(state: Mapping[str, _Lanes]) -> Polynomial:
        return _evaluated(leave.claim, state, lanes)["sum"][0]

    def run(proof: Proof, state: Mapping[str, _Lanes], h: Polynomial) -> dict[str, _Lanes]:
        pad = Polynomial.constant(hashed.pad)
        pad = pad * whole if "whole" in proof.claim.inputs else pad
        inputs = {**shared, **state}
        for name in _blocks_of(proof.program):
            group = [next(fresh) for _ in order]
            inputs[name] = [group[place] for place in order]
            for block in group:
                h = (h + block + pad) * key
        after = {**state, **_evaluated(proof.claim, inputs, lanes)}
        if (value(after) - h).modulo(p).terms:
            raise ProofError(f"{proof.name}: value: it does not follow Horner's rule")
        return after

    state = run(enter, {}, given)
    for name in {name for step in steps for name in step.claim.outputs}:
        state[name] = [next(fresh) for _ in order]
    for step in steps:
        run(step, state, value(state))
    if not leave.claim.outputs["sum"].canonical:
        raise ProofError("the hash: the result is not shown to be below p")
    return HashProof(hashed, enter, tuple(passes), leave)


def _blocks_of(program: Program) -> list[str]:
    return [port.name for port in program.inputs if port.kind == "blocks"]


def _evaluated(claim: Claim, inputs: Mapping[str, _Lanes], lanes: int) -> dict[str, _Lanes]:
    values: dict[Expr, _Lanes] = {}
    for node in nodes_of(value.expr for value in claim.outputs.values()):
        args = [values[arg] for arg in node.args]
        if node.kind == "input" and node.name in inputs:
            values[node] = inputs[node.name]
        elif node.kind == "pick" and len(args) == 2:
            values[node] = [[*args[0], *args[1]][lane] for lane in picked(node.value, lanes)]
        else:
            values[node] = [_applied(node, [arg[lane] for arg in args]) for lane in range(lanes)]
    return {name: values[value.expr] for name, value in claim.outputs.items()}


def _applied(node: Expr, x: Sequence[Polynomial]) -> Polynomial:
    match node.kind:
        case "constant":
            return Polynomial.constant(node.value)
        case "add":
            return x[0] + x[1]
        case "mul":
            return x[0] * x[1]
        case "select":
            return x[1] + x[0] * (x[2] - x[1])
    raise ProofError(f"a hash has no use for {node.name or node.kind}")

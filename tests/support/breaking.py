"""Looks for inputs on which a Program breaks its Claim. It shares nothing with the prover."""

import random
from itertools import pairwise

import z3

from limbsmith.fields.expressions import evaluate, nodes_of
from limbsmith.ir.ops import MEANINGS
from limbsmith.workflows.check.comparison import extreme_limbs, within_total
from support.schemes import in_range, outputs_of, worth

_Z3_STEPS = 3_000_000


def breaks(program, claim, inputs):
    """Whether the outputs miss their ranges, or differ from exact arithmetic."""
    p, values = (
        claim.modulus,
        {name: worth(inputs[name], shape, claim.modulus) for name, shape in claim.inputs.items()},
    )
    for name, limbs in outputs_of(program, claim, inputs).items():
        promised = claim.outputs[name]
        total = worth(limbs, promised.shape, p)
        exact = evaluate(promised.expr, values, p)
        if (
            not in_range(limbs, promised.shape)
            or (total if promised.canonical else total % p) != exact
        ):
            return True
    return False


def _limbs_of(value, shape):
    """The value above the shape's floor, cut at its positions, as far as the ranges allow."""
    widths = [b.position - a.position for a, b in pairwise(shape)]
    limbs = []
    for limb, width in zip(shape, [*widths, None], strict=True):
        floor = max(limb.lo, -(1 << (width or 1) - 1))
        digit = value if width is None else (value - floor) % (1 << width) + floor
        limbs.append(min(max(digit, limb.lo), limb.hi))
        value = (value - digit) >> (width or 0)
    return within_total(limbs, shape)


def random_inputs(rng, claim):
    """What an ordinary test draws: uniform field elements, in their usual limbs."""
    p = claim.modulus
    return {
        name: _limbs_of(rng.randrange(p) - p // 2 * (shape[-1].lo < 0), shape)
        if len(shape) > 1 and all(limb.lo <= 0 for limb in shape)
        else [rng.randint(limb.lo, limb.hi) for limb in shape]
        for name, shape in claim.inputs.items()
    }


def hostile_inputs(rng, claim):
    """Limbs at the ends of their ranges; values beside 0, p and a power of two; equal operands."""
    p, inputs = claim.modulus, {}
    for name, shape in claim.inputs.items():
        centre = rng.choice(
            (0, 0, p, p, -p, 1 << p.bit_length(), 1 << rng.randrange(p.bit_length()))
        )
        near = _limbs_of(centre + rng.choice((0, 0, 1, -1, rng.randint(-40, 40))), shape)
        inputs[name] = rng.choice((near, extreme_limbs(rng, shape)))
    if "b" in inputs and claim.inputs["a"] == claim.inputs["b"] and rng.randrange(4) == 0:
        inputs["b"] = inputs["a"]
    return inputs


class Sample:
    """Many inputs with a Program's words on each, so that a mutant redoes only what it changes."""

    def __init__(self, program, claim, draw, count):
        rng = random.Random(count)
        self._program, self._claim = program, claim
        self._inputs = [draw(rng, claim) for _ in range(count)]
        self._ops = {op.out: op for op in program.ops}
        self._columns = {
            word: [inputs[port.name][i] % (1 << self._ops[word].width) for inputs in self._inputs]
            for port in program.inputs
            for i, word in enumerate(port.words)
            if word in self._ops
        }
        for op in program.ops:
            if op.kind != "input":
                self._columns[op.out] = self._column(op, self._columns)

    def _column(self, op, columns):
        meaning, mask = MEANINGS[op.kind], (1 << op.width) - 1
        if not op.args:
            return [op.imm & mask] * len(self._inputs)
        width, rows = self._ops[op.args[0]].width, zip(*(columns[a] for a in op.args), strict=True)
        return [meaning(row, op.imm, width) & mask for row in rows]

    def breaking_input(self, mutant):
        """Where the mutant's outputs are just the original's, the original answers for it."""
        for inputs in self._inputs[:3]:
            if breaks(mutant, self._claim, inputs):
                return inputs
        columns, changed = dict(self._columns), set()
        for op in mutant.ops:
            if op != self._ops[op.out] or changed.intersection(op.args):
                columns[op.out] = self._column(op, columns)
                changed |= {op.out} if columns[op.out] != self._columns[op.out] else set()
        outputs = [word for port in mutant.outputs for word in port.words if word in changed]
        differing = (
            inputs
            for index, inputs in enumerate(self._inputs)
            if any(columns[word][index] != self._columns[word][index] for word in outputs)
        )
        return next((inputs for inputs in differing if breaks(mutant, self._claim, inputs)), None)


def _bit_vector(op, x):
    """The operation in z3's own terms, written afresh."""
    w, k = op.width, op.imm

    def factors(extend, width):
        a, b = (extend(width - k, z3.Extract(k - 1, 0, each)) for each in x[-2:])
        return a * b

    def widened():
        return [z3.ZeroExt(2 * x[0].size() - each.size(), each) for each in x]

    def half(top):
        return x[0] + z3.ZeroExt(
            w - k, z3.Extract(top * k - 1, top * k - k, factors(z3.ZeroExt, 2 * k))
        )

    def summed(low_shift, high_shift):
        lows = [z3.ZeroExt(w // 2, z3.Extract(w // 2 - 1, 0, each)) for each in x[1:]]
        highs = [z3.LShR(each, w // 2) for each in x[1:]]
        return x[0] + (z3.Product(*lows) << low_shift) + (z3.Product(*highs) << high_shift)

    return {
        "const": lambda: z3.BitVecVal(k, w),
        "add": lambda: x[0] + x[1],
        "sub": lambda: x[0] - x[1],
        "mul": lambda: x[0] * x[1],
        "and": lambda: x[0] & x[1],
        "or": lambda: x[0] | x[1],
        "shl": lambda: x[0] << k,
        "shr": lambda: z3.LShR(x[0], k),
        "sar": lambda: x[0] >> k,
        "zext": lambda: z3.ZeroExt(w - x[0].size(), x[0]),
        "sext": lambda: z3.SignExt(w - x[0].size(), x[0]),
        "trunc": lambda: z3.Extract(w - 1, 0, x[0]),
        "mulu": lambda: factors(z3.ZeroExt, w),
        "muls": lambda: factors(z3.SignExt, w),
        "madlo": lambda: half(1),
        "madhi": lambda: half(2),
        "pack": lambda: z3.Concat(x[1], x[0]),
        "msum": lambda: summed(0, 0),
        "msum21": lambda: summed(1, 0),
        "msum12": lambda: summed(0, 1),
        "msum22": lambda: summed(1, 1),
        "funnel": lambda: z3.Extract(w + k - 1, k, x[0]),
        "copy": lambda: x[0],
        "adc": lambda: z3.Extract(w - 1, 0, z3.Sum(*widened())),
        "carry": lambda: z3.Extract(x[0].size(), x[0].size(), z3.Sum(*widened())),
        "sbb": lambda: z3.Extract(w - 1, 0, widened()[0] - z3.Sum(*widened()[1:])),
        "borrow": lambda: z3.Extract(
            x[0].size(), x[0].size(), widened()[0] - z3.Sum(*widened()[1:])
        ),
        "mullo": lambda: x[0] * x[1],
        "mulhi": lambda: z3.Extract(2 * w - 1, w, z3.Product(*widened())),
        "is_zero": lambda: z3.If(x[0] == 0, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1)),
        "bit": lambda: z3.Extract(k, k, x[0]),
        "select": lambda: z3.If(x[0] == 1, x[2], x[1]),
    }[op.kind]()


def z3_counterexample(program, claim):
    """For small words: inputs that break the claim, "none" if z3 shows there are none, or None."""
    p = claim.modulus
    size = 2 * p.bit_length() + 10
    solver, words, limbs = z3.SolverFor("QF_BV"), {}, {}
    solver.set("rlimit", _Z3_STEPS)
    for op in program.ops:
        is_input = op.kind == "input"
        words[op.out] = (
            z3.BitVec(f"t{op.out}", op.width)
            if is_input
            else _bit_vector(op, [words[a] for a in op.args])
        )

    def read(port, shape):
        given = [words.get(word, z3.BitVec(f"t{word}", size)) for word in port.words]
        xs = [
            (z3.SignExt if limb.lo < 0 else z3.ZeroExt)(size - x.size(), x)
            for x, limb in zip(given, shape, strict=True)
        ]
        pairs = list(zip(xs, shape, strict=True))
        whole = sum(x << (limb.position - shape[0].position) for x, limb in pairs)
        ranges = [z3.And(limb.lo <= x, x <= limb.hi) for x, limb in pairs]
        return xs, z3.And(*ranges, shape[-1].total is None or whole <= shape[-1].total)

    def value(xs, shape):
        return worth(xs, shape, p) % p if shape[0].position < 0 else worth(xs, shape)

    for port in program.inputs:
        limbs[port.name], valid = read(port, claim.inputs[port.name])
        solver.add(valid)
    faults = []
    for port in program.outputs:
        promised, values = claim.outputs[port.name], {}
        for node in nodes_of([promised.expr]):
            x = [values[arg] for arg in node.args]
            values[node] = _exact(
                node, x, lambda name: value(limbs[name], claim.inputs[name]), p, size
            )
        xs, valid = read(port, promised.shape)
        total, exact = value(xs, promised.shape), values[promised.expr]
        faults += [
            z3.Not(valid),
            total != exact % p if promised.canonical else (total - exact) % p != 0,
        ]
    solver.add(z3.Or(faults))
    verdict = solver.check()
    if verdict != z3.sat:
        return "none" if verdict == z3.unsat else None
    model = solver.model()
    return {name: [model.eval(x, True).as_signed_long() for x in xs] for name, xs in limbs.items()}


def _exact(node, x, given, p, size):
    def flag(condition):
        return z3.If(condition, z3.BitVecVal(1, size), z3.BitVecVal(0, size))

    return {
        "input": lambda: given(node.name),
        "constant": lambda: z3.BitVecVal(node.value, size),
        "add": lambda: x[0] + x[1],
        "sub": lambda: x[0] - x[1],
        "mul": lambda: x[0] * x[1],
        "select": lambda: z3.If(x[0] == 1, x[2], x[1]),
        "is_zero": lambda: flag(x[0] % p == 0),
        "is_even": lambda: flag(x[0] % p & 1 == 0),
        "is_canonical": lambda: flag(x[0] < p),
    }[node.kind]()

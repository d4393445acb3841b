"""Inversion by the divsteps of Bernstein and Yang, with delta starting at 1/2.

A divstep takes (delta, f, g) to (1 - delta, g, (g - f) / 2) if delta > 0 and g is odd, and else to
(1 + delta, f, (g + (g mod 2) f) / 2). From (1/2, p, x), about 2.3 steps for each bit of p leave
g = 0 and f = +-1. The same linear maps, applied modulo p to d and e, leave 1/x in +-d.

The next n steps depend on only n bits of f and g. So a batch of n runs on single words and yields
a matrix, which is then applied to the whole numbers, in limbs of n bits: ten products for each
limb. A batch is a few rounds, each so short that f and its row of the matrix share one word.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from limbsmith.arith.builder import Word
from limbsmith.arith.signed import SignedBuilder
from limbsmith.fields.prime import PrimeField
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Call, Repeat, Routine, Variable
from limbsmith.targets.target import Target

# Rough counts of instructions, to choose the size of a batch.
_PER_STEP, _PER_ROUND, _PER_LIMB = 18, 60, 55
_MAX_ROUNDS = 4


@dataclass(frozen=True)
class Batching:
    """`batches` of `rounds` of `steps` divsteps, on integers of `limbs` limbs."""

    batches: int
    rounds: int
    steps: int
    limbs: int

    @property
    def bits(self) -> int:
        """The steps in a batch, and the width of a limb."""
        return self.rounds * self.steps

    @property
    def instructions(self) -> int:
        one_round = self.steps * _PER_STEP + _PER_ROUND
        return self.batches * (self.rounds * one_round + self.limbs * _PER_LIMB)


@dataclass(frozen=True)
class Divsteps:
    """The Routine, and the Programs that it calls besides the field's two codecs."""

    routine: Routine
    stages: Mapping[str, Program]


def batchings(field: PrimeField, target: Target) -> list[Batching]:
    """Those that fit the target's words, cheapest first."""
    # The published bound is 9437 / 4096 steps for each bit, and a little more.
    needed = 9437 * field.bits // 4096 + 1
    # One bit is the sign, and one is room to add three products.
    widest = min(target.factor_bits, target.wide_bits // 2) - 2
    # A packed word has 3 k + 3 bits and a sign, and must take a bias where no shift keeps signs.
    longest = (target.word_bits - 4) // 3 - (not target.offers("sar", target.word_bits))
    found = []
    for rounds in range(1, _MAX_ROUNDS + 1):
        for steps in range(longest // 2, min(longest, widest // rounds) + 1):
            batches = -(-needed // (rounds * steps))
            size = ((batches + 1) * field.modulus).bit_length()
            limbs = 1 + max(0, -(-(size - widest) // (rounds * steps)))
            found.append(Batching(batches, rounds, steps, limbs))
    return sorted(found, key=lambda batching: batching.instructions)


def divstep_inversion(field: PrimeField, target: Target, batching: Batching) -> Divsteps:
    """1/a, or 0 for 0. It goes in and out through the canonical encoding."""
    stages = _Stages(field, target, batching)
    enter, begin, pack, step, unpack, apply_fg, apply_de, scale, leave = programs = (
        stages.enter(),
        stages.begin(),
        stages.pack(),
        stages.step(),
        stages.unpack(),
        stages.apply_fg(),
        stages.apply_de(),
        stages.scale(),
        stages.leave(),
    )
    one_round = (_call(pack), Repeat(batching.steps, (_call(step),)), _call(unpack))
    batch = (_call(begin), Repeat(batching.rounds, one_round), _call(apply_fg), _call(apply_de))
    body = (
        Call("to_bytes", ("encoding",), ("a",)),
        _call(enter),
        Repeat(batching.batches, batch),
        _call(scale),
        _call(leave),
        Call("from_bytes", ("r", "canonical"), ("encoding",)),
    )
    routine = Routine("inv", (Variable("a"),), (Variable("r"),), body)
    return Divsteps(routine, {program.name: program for program in programs})


def _call(program: Program) -> Call:
    outputs, inputs = (tuple(x.name for x in ports) for ports in (program.outputs, program.inputs))
    return Call(program.name, outputs, inputs)


class _Stages:
    """With k steps in a round and n in a batch, the variables are these.

    zeta: -delta - 1/2, which is negative just where delta is positive.
    low: the low n bits of f and g as a batch begins, less those that its rounds have used up.
    matrix: (u, v, q, r), the batch's steps so far, times 2 for each step.
    packed: (F - 1) / 2 and G, where F and G start as k bits of f and g under a 1 that is so far
        above them that k steps leave a row of the round's matrix beside what remains.
    """

    def __init__(self, field: PrimeField, target: Target, batching: Batching) -> None:
        self._field, self._target = field, target
        self._p = field.modulus
        self._k, self._n, self._limbs = batching.steps, batching.bits, batching.limbs
        self._all_steps = batching.batches * batching.bits
        # Nothing brings d and e back below p, so each batch may add p to them.
        self._most = (batching.batches + 1) * self._p
        self._words = -(-8 * field.byte_length // target.word_bits)

    def enter(self) -> Program:
        """e starts as 2^n, which `scale` takes out again."""
        b, n, width = SignedBuilder(self._target), self._n, self._target.word_bits
        tops = (min((self._p - 1) >> i * width, (1 << width) - 1) for i in range(self._words))
        encoding = [b.input(0, top) for top in tops]
        f, d, e = (
            b.constant_integer(value, self._limbs, n) for value in (self._p, 0, (1 << n) % self._p)
        )
        g = b.recut(encoding, width, n, self._field.bits, self._limbs)
        zeta = [b.const(-1)]
        return b.finish("inv_enter", {"encoding": encoding}, zeta=zeta, f=f, g=g, d=d, e=e)

    def begin(self) -> Program:
        b = SignedBuilder(self._target)
        f, g = (b.integer(self._limbs, self._n, self._p) for _ in "fg")
        low = [b.low_bits(x[0], self._n) for x in (f, g)]
        matrix = [b.const(entry) for entry in (1, 0, 0, 1)]
        return b.finish("inv_begin", {"f": f, "g": g}, low=low, matrix=matrix)

    def pack(self) -> Program:
        b, k = SignedBuilder(self._target), self._k
        f, g = low = [b.input(0, (1 << self._n) - 1) for _ in "fg"]
        half_f = b.add(b.shr(b.low_bits(f, k), 1), b.const(1 << 2 * k))
        whole_g = b.add(b.low_bits(g, k), b.const(1 << 3 * k + 2))
        return b.finish("inv_pack", {"low": low}, packed=[half_f, whole_g])

    def step(self) -> Program:
        """For odd F = 2 h + 1 and odd G, (G + F) / 2 is ceil(G / 2) + h, and (G - F) / 2 is
        ceil(G / 2) + (-1 - h). Halving first takes the shift off the longest path."""
        b, most = SignedBuilder(self._target), (1 << 3 * self._k + 2) + (1 << self._k)
        (zeta,), (h,), (g,) = (b.inputs(1, x) for x in (self._all_steps + 1, most // 2, most))
        odd = b.bit(g, 0)
        addend = b.select(odd, b.const(0), b.flipped_if(b.is_negative(zeta), h))
        swap, half_g = b.is_negative_and(zeta, odd), b.shr(g, 1)
        new_g = b.add(b.shr(b.add(g, b.const(1)), 1), addend)
        new_zeta = b.sub(b.flipped_if(swap, zeta), b.const(1))
        packed = [b.select(swap, h, half_g), new_g]
        return b.finish(
            "inv_step", {"zeta": [zeta], "packed": [h, g]}, zeta=[new_zeta], packed=packed
        )

    def unpack(self) -> Program:
        b, k, n = SignedBuilder(self._target), self._k, self._n
        packed = b.inputs(2, (1 << 3 * k + 2) + (1 << 2 * k + 2))
        low = [b.input(0, (1 << n) - 1) for _ in "fg"]
        matrix = b.inputs(4, 1 << n - k)
        b.phase = "the round's matrix"
        rows = []
        for word, start in zip(packed, (k, k + 1), strict=True):
            # Lifted so that neither field below the top one borrows.
            lift = (1 << k) - 1
            fields = b.shr(b.add(word, b.const((lift << start) + (1 << start - 1))), start)
            rows.append((b.sub(b.low_bits(fields, k + 1), b.const(lift)), b.shr(fields, k + 1)))
        b.phase = "low = round's matrix * low / 2^k"
        new_low = [b.shr(b.low_bits(b.wrapped_dot(_pairs(row, low)), n), k) for row in rows]
        b.phase = "matrix = round's matrix * matrix"
        product = [b.wrapped_dot(_pairs(row, matrix[j::2])) for row in rows for j in (0, 1)]
        inputs = {"packed": packed, "low": low, "matrix": matrix}
        return b.finish("inv_unpack", inputs, low=new_low, matrix=product)

    def apply_fg(self) -> Program:
        b = SignedBuilder(self._target)
        matrix = b.inputs(4, 1 << self._n)
        f, g = (b.integer(self._limbs, self._n, self._p) for _ in "fg")
        new_f, new_g = self._divided(b, [matrix[:2], matrix[2:]], [f, g], None)
        return b.finish("inv_apply_fg", {"f": f, "g": g, "matrix": matrix}, f=new_f, g=new_g)

    def apply_de(self) -> Program:
        b = SignedBuilder(self._target)
        matrix = b.inputs(4, 1 << self._n)
        d, e = (b.integer(self._limbs, self._n, self._most) for _ in "de")
        new_d, new_e = self._divided(b, [matrix[:2], matrix[2:]], [d, e], 0)
        return b.finish("inv_apply_de", {"d": d, "e": e, "matrix": matrix}, d=new_d, e=new_e)

    def scale(self) -> Program:
        """f d / 2^n for f = +-1. A multiple of p centred on 0 leaves it between -p and p."""
        b = SignedBuilder(self._target)
        d, f = (b.integer(self._limbs, self._n, most) for most in (self._most, self._p))
        sign = b.sub(b.const(2), b.low_bits(f[0], 2))
        (new_d,) = self._divided(b, [[sign]], [d], -1 << self._n - 1)
        return b.finish("inv_scale", {"d": d, "f": f}, d=new_d)

    def leave(self) -> Program:
        b, n, bits = SignedBuilder(self._target), self._n, self._field.bits
        d = b.integer(self._limbs, n, self._p)
        b.phase = "add p where d is negative"
        negative, carry, digits = b.is_negative(d[-1]), b.const(0), []
        for i, digit in enumerate(b.constant_integer(self._p, self._limbs, n)):
            total = b.add(b.add(d[i], b.select(negative, b.const(0), digit)), carry)
            left = max(bits - i * n, 0)
            digits.append(b.low_bits(total, left if i == self._limbs - 1 else min(n, left)))
            carry = b.shr(total, n)
        b.phase = "encode"
        encoding = b.recut(digits, n, self._target.word_bits, bits, self._words)
        return b.finish("inv_leave", {"d": d}, encoding=encoding)

    def _divided(
        self,
        b: SignedBuilder,
        rows: Sequence[Sequence[Word]],
        numbers: Sequence[Sequence[Word]],
        least_multiple: int | None,
    ) -> list[list[Word]]:
        """Each row times the numbers, over 2^n. With `least_multiple`, the division is made exact
        by the multiple of p, from that one upward, that clears the low limb."""
        n = self._n
        prime = b.constant_integer(self._p, self._limbs, n, -1 << n - 1)
        carries = [b.const(0) for _ in rows]
        multiples = [b.const(0) for _ in rows]
        results: list[list[Word]] = [[] for _ in rows]
        for i, column in enumerate(zip(*numbers, strict=True)):
            b.phase = f"limb {i}"
            for j, row in enumerate(rows):
                total = b.dot(_pairs(row, column), carries[j])
                if i == 0 and least_multiple is not None:
                    factor = b.const(-pow(self._p, -1, 1 << n) % (1 << n))
                    multiple = b.wrapped_dot([(b.low_bits(total, n), factor)])
                    if least_multiple:
                        multiple = b.sub(b.low_bits(multiple, n), b.const(least_multiple))
                    multiples[j] = b.add(b.low_bits(multiple, n), b.const(least_multiple))
                total = b.dot([(multiples[j], prime[i])], total)
                if i > 0:
                    results[j].append(b.low_bits(total, n))
                carries[j] = b.shr(total, n)
        width = self._target.word_bits
        return [[*x, b.resized(top, width)] for x, top in zip(results, carries, strict=True)]


def _pairs(row: Sequence[Word], column: Sequence[Word]) -> list[tuple[Word, Word]]:
    return list(zip(row, column, strict=True))

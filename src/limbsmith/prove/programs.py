"""Proves a Claim of a Program: the value of every output modulo p, and the range of every limb."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import gcd

from limbsmith.fields.expressions import TESTS, Expr
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Port, Program, first_malformed
from limbsmith.prove.claim import (
    CONDITION,
    Claim,
    Hint,
    Lemma,
    Limb,
    Proof,
    ProofError,
    Shape,
    Value,
)
from limbsmith.prove.integers import Integer, Integers
from limbsmith.prove.lemmas import establish_lemma, is_zero
from limbsmith.prove.linear import always_within, tells_within
from limbsmith.prove.polynomial import Polynomial
from limbsmith.prove.words import Words, show_range

# A residue that flags leave behind has one term for each flag.
_MAX_RESIDUE_TERMS = 4


def prove(program: Program, claim: Claim) -> Proof:
    """A Proof, or a ProofError that names the operation at fault."""
    try:
        _check_form(program, claim)
        prover = _Prover(program, claim)
        for index, hint in enumerate(claim.hints):
            prover.establish(index, hint)
        for port in program.outputs:
            prover.check(port.words, claim.outputs[port.name], f"output {port.name}")
    except ProofError as error:
        raise ProofError(f"{program.name}: {error}") from None
    return Proof(program, claim)


def _check_form(program: Program, claim: Claim) -> None:
    malformed = first_malformed(program.ops + claim.ghosts)
    if malformed:
        raise ProofError(f"{malformed} is malformed, or runs before one of its arguments")
    for ports, claimed in ((program.inputs, claim.inputs), (program.outputs, claim.outputs)):
        if sorted(port.name for port in ports) != sorted(claimed):
            raise ProofError("the claim and the program have different ports")
    kinds = {op.out: op.kind for op in program.ops}
    for port in program.outputs:
        if any(word not in kinds for word in port.words):
            raise ProofError(f"no operation computes output {port.name}")
    given = [word for port in program.inputs for word in port.words]
    if len(set(given)) != len(given) or any(kinds.get(word, "input") != "input" for word in given):
        raise ProofError("an input word is shared, or is computed by the program")


@dataclass(frozen=True)
class _Established:
    """A polynomial that is known to be worth `expr` modulo p."""

    expr: Expr
    poly: Polynomial
    canonical: bool


class _Prover:
    def __init__(self, program: Program, claim: Claim) -> None:
        self._p = claim.modulus
        self._integers = Integers()
        self._words = Words(program.ops + claim.ghosts, self._integers)
        self._established: dict[int, _Established] = {}
        self._named = {word for port in program.inputs for word in port.words}
        self._scaled = {
            name for name, shape in claim.inputs.items() if any(x.position < 0 for x in shape)
        }
        self._inputs = {port.name: self._assume(port, claim) for port in program.inputs}

    def _assume(self, port: Port, claim: Claim) -> Polynomial:
        shape = claim.inputs[port.name]
        if len(shape) != len(port.words):
            raise ProofError(f"input {port.name} has the wrong number of words")
        limbs = []
        for word, limb in zip(port.words, shape, strict=True):
            x = self._words.known[word] = self._integers.fresh(limb.lo, limb.hi)
            limbs.append(x)
            if word in self._words.ops:
                op = self._words.ops[word]
                _check_storable(op, limb)
                if limb.bits is not None:
                    self._unmask(word, x, limb.bits, (0, (1 << op.width) - 1))
        self._cap(limbs, shape)
        return self._weighted(limbs, shape)

    def _cap(self, limbs: Sequence[Integer], shape: Shape) -> None:
        if shape[-1].total is not None and all(x.lo >= 0 for x in limbs):
            self._integers.cap(_whole(limbs, shape), shape[-1].total)

    def _weighted(self, limbs: Sequence[Integer], shape: Shape) -> Polynomial:
        """What the limbs are worth: exactly, unless a position is negative."""
        weights = (
            pow(2, x.position, self._p) if x.position < 0 else 1 << x.position for x in shape
        )
        return Polynomial.combination(zip((x.poly for x in limbs), weights, strict=True))

    def _unmask(self, word: int, low: Integer, bits: int, whole: tuple[int, int]) -> None:
        """Makes the word its known low bits under unknown high ones."""
        junk = self._integers.fresh(whole[0] >> bits, whole[1] >> bits)
        self._words.known[word] = Integer(low.poly + junk.poly.scaled(1 << bits), *whole)

    def establish(self, index: int, hint: Hint | Lemma) -> None:
        """Proves a hint, then puts a fresh variable in place of each of its limbs."""
        if isinstance(hint, Lemma):
            establish_lemma(hint, self._words, self._integers)
            return
        value = hint.value
        if value.expr.kind == "pick" and not any(self._is_of(i, value.expr) for i in value.via):
            limbs = self._picked(hint)
        else:
            limbs = self.check(hint.words, value, "a step")
        self._integers.current = None
        for i, (word, limb) in enumerate(zip(hint.words, value.shape, strict=True)):
            x = self._words[word]
            # Two limbs may be one word, as where constants are picked.
            first = hint.words.index(word)
            if limb.bits == value.shape[first].bits:
                limbs[i] = limbs[first]
            # An input, or a limb of an earlier hint, keeps the variable that others rely on.
            if word in self._named:
                continue
            self._named.add(word)
            limbs[i] = self._words.known[word] = self._integers.fresh(limbs[i].lo, limbs[i].hi)
            if limb.bits is not None:
                self._unmask(word, limbs[i], limb.bits, (x.lo, x.hi))
        self._words.forget_all_but(self._named)
        self._integers.forget()
        self._cap(limbs, value.shape)
        poly = self._weighted(limbs, value.shape)
        if value.canonical:
            self._integers.cap(poly, self._p - 1)
        self._established[index] = _Established(value.expr, poly, value.canonical)

    def _is_of(self, index: int, expr: Expr) -> bool:
        return index in self._established and self._established[index].expr is expr

    def _picked(self, hint: Hint) -> list[Integer]:
        """All that is proved holds in every lane. So words that move together from elements of
        some shape form an element of that shape, worth what moved. Where only the low bits of
        a limb count, nothing is known of the others."""
        value, ops = hint.value, [self._words.ops.get(word) for word in hint.words]
        moved = [
            op
            for op in ops
            if op and (op.kind == "const" or (op.kind, op.imm) == ("pick", value.expr.value))
        ]
        conditions, steering = {op.args[2:] for op in moved if op.args}, value.expr.args[2:]
        is_steered_alike = len(conditions) < 2 and all(len(x) == len(steering) for x in conditions)
        if len(moved) != len(ops) or value.canonical or not is_steered_alike:
            raise ProofError("value: the limbs of an element do not move between lanes together")
        for condition in conditions if steering else ():
            self.check(
                condition, Value(CONDITION, steering[0], via=value.via), "what steers a pick"
            )
        for side, source in enumerate(value.expr.args[:2]):
            words = [op.args[side] if op.args else op.out for op in moved]
            self.check(words, replace(value, expr=source), "a source of a pick")
        for op, limb in zip(moved, value.shape, strict=True):
            if op.args and op.out not in self._words.known:
                low = self._words.known[op.out] = self._integers.fresh(limb.lo, limb.hi)
                if limb.bits is not None:
                    self._unmask(op.out, low, limb.bits, (0, (1 << op.width) - 1))
        return [self._limb(op.out, limb) for op, limb in zip(moved, value.shape, strict=True)]

    def check(self, words: Sequence[int], value: Value, what: str) -> list[Integer]:
        """Proves that the words hold the value, and returns their limbs."""
        if len(words) != len(value.shape) or any(word not in self._words.ops for word in words):
            raise ProofError(f"{what} names words that do not exist")
        if any(index not in self._established for index in value.via):
            raise ProofError(f"{what} rests on a hint that is not proved yet")
        limbs = self._limbs(words, value.shape, what)
        poly = self._weighted(limbs, value.shape)
        sources = [self._established[index] for index in value.via]
        last = self._words.ops[words[-1]]
        if value.expr.kind in TESTS and not any(s.expr is value.expr for s in sources):
            if not self._tells(poly, value.expr, sources):
                raise ProofError(f"value: {last} is not shown to be the test {value.expr.kind}")
        else:
            known = {source.expr: source.poly for source in sources}
            residue = (poly - self._expand(value.expr, known)).modulo(self._p)
            while (older := self._integers.unfolded(residue)) is not None:
                residue = older.modulo(self._p)
            if not self._vanishes(residue):
                raise ProofError(f"value: {what} is wrong modulo p, {self._blame(residue, last)}")
        if value.canonical and not (
            all(limb.position >= 0 for limb in value.shape)
            and always_within(self._integers, poly, (0, self._p - 1))
        ):
            raise ProofError(f"range: {what}, ending in {last}, is not shown to be below p")
        return limbs

    def _limbs(self, words: Sequence[int], shape: Shape, what: str) -> list[Integer]:
        limbs = [self._limb(word, limb) for word, limb in zip(words, shape, strict=True)]
        total = shape[-1].total
        if total is not None:
            shifts = [limb.position - shape[0].position for limb in shape]
            most = sum(x.hi << shift for x, shift in zip(limbs, shifts, strict=True))
            if any(x.lo < 0 for x in limbs) or not (
                most <= total or always_within(self._integers, _whole(limbs, shape), (0, total))
            ):
                last = self._words.ops[words[-1]]
                raise ProofError(f"range: {what}, ending in {last}, may be above {total:#x}")
            limbs = [
                replace(x, hi=min(x.hi, total >> shift))
                for x, shift in zip(limbs, shifts, strict=True)
            ]
        for i, (word, x, limb) in enumerate(zip(words, limbs, shape, strict=True)):
            if x.lo < limb.lo or x.hi > limb.hi:
                if not always_within(self._integers, x.poly, (limb.lo, limb.hi)):
                    raise ProofError(
                        f"range: {self._words.ops[word]} lies in {show_range(x.lo, x.hi)}, "
                        f"but {what} needs {show_range(limb.lo, limb.hi)}"
                    )
                limbs[i] = Integer(x.poly, limb.lo, limb.hi)
        return limbs

    def _limb(self, word: int, limb: Limb) -> Integer:
        op = self._words.ops[word]
        _check_storable(op, limb)
        x = self._words[word]
        if limb.bits is not None:
            self._integers.current = op
            x = self._integers.split(x, limb.bits)[0]
        if limb.lo == limb.hi == 0 and is_zero(x, self._integers):
            return Integer(x.poly, 0, 0)
        return x

    def _expand(self, node: Expr, known: dict[Expr, Polynomial]) -> Polynomial:
        """A polynomial congruent to the node, in the limbs of known values and of inputs."""
        if node not in known:
            if node.kind in (*TESTS, "pick"):
                raise ProofError(f"no hint says which words hold the result of {node.kind}")
            x = [self._expand(arg, known) for arg in node.args]
            match node.kind:
                case "input":
                    known[node] = self._inputs[node.name]
                case "constant":
                    known[node] = Polynomial.constant(node.value)
                case "add":
                    known[node] = x[0] + x[1]
                case "sub":
                    known[node] = x[0] - x[1]
                case "mul":
                    known[node] = x[0] * x[1]
                case _:
                    if not always_within(self._integers, x[0], (0, 1)):
                        raise ProofError("the condition of a selection is not 0 or 1")
                    known[node] = x[1] + x[0] * (x[2] - x[1])
        return known[node]

    def _vanishes(self, residue: Polynomial) -> bool:
        if not residue.terms:
            return True
        if len(residue.terms) > _MAX_RESIDUE_TERMS:
            return False
        # Flags that always agree leave k (f - g): scaled by 1/k, it is zero as an integer.
        k = next(iter(residue.terms.values()))
        if gcd(k, self._p) > 1:
            return False
        small = residue.scaled(pow(k, -1, self._p)).modulo(self._p)
        return always_within(self._integers, small, (0, 0))

    def _tells(self, flag: Polynomial, test: Expr, sources: list[_Established]) -> bool:
        (subject,) = test.args
        if test.kind == "is_canonical":
            return (
                subject.kind == "input"
                and subject.name not in self._scaled
                and tells_within(self._integers, flag, self._inputs[subject.name], (0, self._p - 1))
            )
        poly = next((s.poly for s in sources if s.expr is subject and s.canonical), None)
        if poly is None:
            return False
        if test.kind == "is_even":
            poly = self._integers.split(Integer(poly, 0, self._p - 1), 1)[0].poly
        return tells_within(self._integers, flag, poly, (0, 0))

    def _blame(self, residue: Polynomial, last: Op) -> str:
        """The operation that cut off a part that is never put back, or brought in a wrong term."""
        for variable in sorted(set(residue.variables())):
            origin = self._integers.origins[variable]
            if origin is not None:
                return f"by the high bits that {origin} cuts off"
        for word, x in self._words.known.items():
            op = self._words.ops.get(word)
            computed = op and op.args and x.poly.lone_variable() is None
            if computed and any(monomial in residue.terms for monomial, _ in x.poly.key()):
                return f"in a term that comes from {op}"
        return f"in the sum that ends with {last}"


def _check_storable(op: Op, limb: Limb) -> None:
    """A limb's range must tell its value from its bit pattern."""
    bits = op.width if limb.bits is None else limb.bits
    floor = -(1 << (bits - 1)) if limb.lo < 0 and limb.bits is None else 0
    if bits > op.width or not floor <= limb.lo <= limb.hi < floor + (1 << bits):
        raise ProofError(f"range: {op} cannot hold {show_range(limb.lo, limb.hi)}")


def _whole(limbs: Sequence[Integer], shape: Shape) -> Polynomial:
    """The limbs as one integer, in units of the first."""
    return Polynomial.combination(
        (x.poly, 1 << (limb.position - shape[0].position))
        for x, limb in zip(limbs, shape, strict=True)
        if x.lo or x.hi
    )

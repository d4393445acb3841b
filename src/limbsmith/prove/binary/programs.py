"""Proves a Claim about a Program over a binary field, whose modulus is the polynomial's bits.

A limb at position i is worth t^i, and its range says which of its bits may be set. Each hint, and
then each output, is a proof of its own: the words of the inputs and of the hints that it names are
unknown polynomials, and the operations from there on are followed bit by bit.
"""

from collections.abc import Mapping, Sequence

from limbsmith.fields.expressions import TESTS, Expr, nodes_of
from limbsmith.ir.ops import CARRYLESS, Op
from limbsmith.ir.program import Program, first_malformed
from limbsmith.prove.binary.bits import Atom, Bits, moved, ones, places, total, whole
from limbsmith.prove.binary.linear import is_image
from limbsmith.prove.binary.powers import ITSELF, Powers
from limbsmith.prove.binary.values import Sum, is_worth
from limbsmith.prove.binary.words import AllZero, Symbolic, as_bits, result_of
from limbsmith.prove.claim import Claim, Hint, Proof, ProofError, Shape, Value, blaming


def prove_binary(program: Program, claim: Claim) -> Proof:
    """A Proof, or a ProofError."""
    with blaming(program.name):
        _check_form(program, claim)
        ops = {op.out: op for op in (*program.ops, *claim.ghosts)}
        size = min((op.imm for op in ops.values() if op.kind in CARRYLESS), default=0)
        proved: list[Hint] = []
        results = (Hint(port.words, claim.outputs[port.name]) for port in program.outputs)
        for hint in (*claim.hints, *results):
            if not isinstance(hint, Hint) or any(not 0 <= i < len(proved) for i in hint.value.via):
                raise ProofError("a hint rests on something that is not proved")
            _Step(program, claim, ops, size, [proved[i] for i in hint.value.via]).check(hint)
            proved.append(hint)
    return Proof(program, claim)


def _check_form(program: Program, claim: Claim) -> None:
    if op := first_malformed((*program.ops, *claim.ghosts)):
        raise ProofError(f"{op} is malformed")
    for ports, claimed in ((program.inputs, claim.inputs), (program.outputs, claim.outputs)):
        if sorted(port.name for port in ports) != sorted(claimed):
            raise ProofError("the claim and the program have different ports")
    given = [word for port in program.inputs for word in port.words]
    computed = {op.out for op in (*program.ops, *claim.ghosts) if op.kind != "input"}
    if len(set(given)) < len(given) or computed.intersection(given):
        raise ProofError("a word of an input is something else too")
    running = {op.out for op in program.ops}
    if not all(running.issuperset(port.words) for port in program.outputs):
        raise ProofError("a result is never computed")


class _Step:
    """One hint or one output, from the inputs and from the `sources`."""

    def __init__(
        self,
        program: Program,
        claim: Claim,
        ops: Mapping[int, Op],
        size: int,
        sources: Sequence[Hint],
    ) -> None:
        self._ops, self._size, self._modulus = ops, size, claim.modulus
        self._degree = claim.modulus.bit_length() - 1
        self._inputs = {port.name: (port.words, claim.inputs[port.name]) for port in program.inputs}
        self._sources = {hint.value.expr: (hint.words, hint.value.shape) for hint in sources}
        self._words: dict[int, Symbolic] = {}
        self._atoms = 0
        for words, shape in (*self._sources.values(), *self._inputs.values()):
            self._bind(words, shape)

    def check(self, hint: Hint) -> None:
        value = hint.value
        if len(hint.words) != len(value.shape) or any(x not in self._ops for x in hint.words):
            raise ProofError("a value does not match its words")
        found = self._followed(hint.words)
        where = str(self._ops[hint.words[0]]) if hint.words else "an empty value"
        if value.expr.kind in TESTS and value.expr not in self._sources:
            is_flag = [(x.position, x.lo, x.hi) for x in value.shape] == [(0, 0, 1)]
            if not (
                is_flag and isinstance(found[0], AllZero) and self._tests(found[0], value.expr)
            ):
                raise ProofError(f"value: {where} is not the test that is claimed")
            return
        words = [(as_bits(x), limb.position) for x, limb in zip(found, value.shape, strict=True)]
        self._check_range(hint.words, [x for x, _ in words], value)
        if not self._sources and any(arg.args for arg in value.expr.args):
            if not self._is_image(words, value.expr):
                raise ProofError(f"value: the words from {where} are not the claimed linear map")
            return
        taken_apart = {
            atom.number for x, _ in words for m, _ in x.diagonals for atom in m if atom.bit >= 0
        }
        if not is_worth(words, self._value(value.expr, taken_apart), self._modulus):
            raise ProofError(f"value: the words from {where} are not worth what is claimed")

    def _check_range(self, ids: Sequence[int], words: Sequence[Bits], value: Value) -> None:
        for word, x, limb in zip(ids, words, value.shape, strict=True):
            if x.unknown or x.support > limb.hi or limb.lo or limb.bits is not None:
                raise ProofError(f"range: {self._ops[word]} may leave its range")
            is_reduced = limb.position >= 0 and not x.support << limb.position >> self._degree
            if value.canonical and not is_reduced:
                raise ProofError(f"range: {self._ops[word]} may not be reduced")

    def _bind(self, words: Sequence[int], shape: Shape) -> None:
        """Cuts the words into atoms where the multiplier does. A constant stays what it is."""
        if len(words) != len(shape) or any(limb.lo or limb.bits is not None for limb in shape):
            raise ProofError("a shape does not suit a binary field")
        for word, limb in zip(words, shape, strict=True):
            if word in self._words or (word in self._ops and self._ops[word].kind == "const"):
                continue
            length, atoms = limb.hi.bit_length(), []
            for at in range(0, length, self._size or length or 1):
                self._atoms += 1
                atoms.append(
                    whole((Atom(self._atoms, min(self._size or length, length - at)),), at)
                )
            self._words[word] = total(atoms)

    def _followed(self, wanted: Sequence[int]) -> list[Symbolic]:
        """A word is dropped after its last use, since a long product would fill the memory."""
        uses: dict[int, int] = {}
        order: list[Op] = []
        pending = [(word, False) for word in wanted]
        while pending:
            word, is_ready = pending.pop()
            if is_ready:
                order.append(self._ops[word])
            elif word not in self._words:
                uses[word] = uses.get(word, 0) + 1
                if uses[word] == 1:
                    pending += [(word, True), *((arg, False) for arg in self._ops[word].args)]
        values = dict(self._words)
        for op in order:
            try:
                values[op.out] = result_of(op, [values[arg] for arg in op.args])
            except ProofError as error:
                raise ProofError(f"{op}: {error}") from None
            for arg in (arg for arg in op.args if arg in uses):
                uses[arg] -= 1
                if not uses[arg]:
                    del values[arg]
        return [values[word] for word in wanted]

    def _leaf(self, node: Expr) -> list[tuple[Bits, int]] | None:
        is_input = node.kind == "input" and node not in self._sources
        known = self._inputs.get(node.name) if is_input else self._sources.get(node)
        if known is None:
            return None
        words = map(as_bits, self._followed(known[0]))
        return [(x, limb.position) for x, limb in zip(words, known[1], strict=True)]

    def _value(self, node: Expr, taken_apart: set[int], *, is_root: bool = True) -> Sum:
        """Of a source, an input, a constant, or one operation on those."""
        if (words := self._leaf(node)) is not None:
            parts = [Sum({(): x.constant}, at) for x, at in words]
            parts += [Sum({m: 1}, at + shift) for x, at in words for m, shift in x.diagonals]
            return sum(parts, Sum({}))
        if node.kind == "constant":
            return Sum({(): abs(node.value)})
        x = [self._value(arg, taken_apart, is_root=False) for arg in node.args if is_root]
        match node.kind:
            case "add" | "sub" if x:
                return x[0] + x[1]
            case "mul" if x:
                return x[0] * x[1].in_bits(taken_apart)
            case "select" if x and self._is_condition(node.args[0]):
                return x[1] + x[0] * (x[1] + x[2])
        raise ProofError(f"a value of the kind {node.kind} rests on no hint")

    def _is_image(self, words: Sequence[tuple[Bits, int]], node: Expr) -> bool:
        subject = next(x for x in nodes_of([node]) if not x.args)
        function = Powers(self._modulus).evaluate(node, {subject.name: ITSELF})
        element = self._leaf(subject)
        return element is not None and is_image(words, element, function, self._modulus)

    def _is_condition(self, node: Expr) -> bool:
        return [(x.support, at) for x, at in self._leaf(node) or ()] == [(1, 0)]

    def _tests(self, test: AllZero, node: Expr) -> bool:
        """A polynomial of fewer than m bits, times any power of t, is zero only if they all are."""
        subject = node.args[0]
        if node.kind == "is_canonical":
            words = None if subject in self._sources else self._leaf(subject)
            if words is None or words[0][1] != 0:
                return False
            words = [(x.window(0, ~moved(ones(self._degree), -at)), at) for x, at in words]
        else:
            words = self._leaf(subject)
            if node.kind != "is_zero" or words is None:
                return False
        end, seen = min((at for _, at in words), default=0), 0
        for x, at in words:
            if seen & x.support << at - end:
                return False
            seen |= x.support << at - end
        is_short = node.kind == "is_canonical" or not seen >> self._degree
        return is_short and _each_bit(test.words) == _each_bit([x for x, _ in words])


def _each_bit(words: Sequence[Bits]) -> set[frozenset[object]]:
    """The sums that the bits of the words are, wherever they stand."""
    sums = set()
    for word in words:
        if word.unknown:
            raise ProofError("a test reads bits that are not known")
        for place in places(word.support):
            terms = [
                (m, place - at) for (m, at), mask in word.diagonals.items() if mask >> place & 1
            ]
            sums.add(frozenset[object]([*terms, *[1] * (word.constant >> place & 1)]))
    return sums

"""The two halves of a product on full words, each as a Program that can be called alone."""

from limbsmith.arith.builder import Builder
from limbsmith.arith.scheme import Scheme
from limbsmith.arith.words.accumulator import numbers_of
from limbsmith.arith.words.products import multiply
from limbsmith.fields.expressions import variable
from limbsmith.formulas.formula import trace
from limbsmith.formulas.lowering import Lowered, Ranges, lower
from limbsmith.ir.program import Port, Program, needed_for
from limbsmith.prove.claim import Claim, Limb, Shape, Value


def _words(count: int, bits: int) -> Shape:
    return tuple(Limb(at * bits, 0, (1 << bits) - 1) for at in range(count))


def whole_product(name: str, scheme: Scheme, factors: str) -> Lowered:
    """r = the product of the two ports that `factors` names: "ab", or "aa" for a square.

    It is claimed modulo a number that neither side reaches, and so exactly.
    """
    builder, count = Builder(scheme.target), scheme.layout.count
    numbers = numbers_of(builder)
    narrow, wide = (_words(n, numbers.bits) for n in (count, 2 * count))
    given = {port: [builder.input(x.lo, x.hi) for x in narrow] for port in dict.fromkeys(factors)}
    nodes = {port: variable(port) for port in given}
    a, b = tuple(factors)
    builder.phase = f"r = {a} * {b}"
    product = multiply(numbers, numbers.of(given[a]), numbers.of(given[b]), scheme.method)
    results = tuple(word.id for word in numbers.padded(product, len(wide)))
    live = needed_for(builder.ops, results)
    program = Program(
        name,
        tuple(Port(port, "limbs", tuple(x.id for x in words)) for port, words in given.items()),
        (Port("r", "limbs", results),),
        tuple(op for op in builder.ops if op.out in live),
        assembly=True,
    )
    claim = Claim(
        1 << len(wide) * numbers.bits,
        dict.fromkeys(given, narrow),
        {"r": Value(wide, nodes[a] * nodes[b])},
        tuple(builder.hints),
        tuple(op for op in builder.ops if op.out not in live),
    )
    return Lowered(program, claim, (), {})


def reduction(name: str, scheme: Scheme) -> Lowered:
    """r = a stored element that is worth a, which is any number of twice as many words."""
    wide = _words(2 * scheme.layout.count, scheme.target.word_bits)
    return lower(trace(name, lambda a: {"r": a}), scheme, Ranges({"a": wide}))

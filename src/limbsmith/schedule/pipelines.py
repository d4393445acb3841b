"""Out-of-order pipelines, reduced to ports, latencies, an issue width and a window.

The figures are rounded from the vendors' optimisation manuals and published measurements. They
rank plans; they do not predict a benchmark.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from limbsmith.ir.ops import JOINS, MULTIPLIES, Op, picked
from limbsmith.targets.permutations import kinds_in, moves_for
from limbsmith.targets.target import Target


@dataclass(frozen=True)
class Timing:
    """For each micro-operation, a bit mask of the ports that can run it; and the latency."""

    uops: tuple[int, ...]
    latency: int


@dataclass(frozen=True, eq=False)
class Pipeline:
    """One kind of register on one CPU. `window` micro-operations can wait for a port at once."""

    name: str
    unit: str
    width: int
    window: int
    timings: Mapping[str, Timing]


# Where accumulators have registers of another kind, by operation and whether its result is wide.
_CROSSINGS = {
    ("const", True): "load",
    ("trunc", False): "from vector",
    ("funnel", False): "funnel",
    **{(kind, True): "to vector" for kind in ("pack", "zext", "sext")},
    **{(kind, True): "signed wide" for kind in ("muls", "sar")},
}


def work_of(op: Op, target: Target) -> str:
    """The row of a timing table that an operation falls under."""
    if target.multiplies_in_pairs and (op.kind, op.width > target.word_bits) in _CROSSINGS:
        return _CROSSINGS[op.kind, op.width > target.word_bits]
    if op.kind in ("input", "const"):
        return "free" if op.kind == "const" and target.lanes == 1 else "load"
    if op.kind == "copy" or (op.kind in ("trunc", "zext") and target.lanes == 1):
        return "free"
    if op.kind in MULTIPLIES:
        return "multiply"
    if op.kind in ("select", "is_zero"):
        return "select"
    if target.word_bits > target.cell_bits and op.kind in (*JOINS, "shl", "shr", "shl2", "shr2"):
        return "shift" if op.kind in ("shl2", "shr2") else "shuffle"
    if op.kind == "pick" and op.args[2:]:
        return "cross"
    if op.kind == "pick":
        sources = tuple(picked(op.imm, target.lanes))
        moves = kinds_in(moves_for(sources, at_once=target.permutes_at_once))
        return "shift" if target.lanes == 2 else " ".join(moves) or "free"
    work = {"mul": "low multiply", "shl": "shift", "shr": "shift", "sar": "shift"}.get(
        op.kind, "alu"
    )
    return f"wide {work}" if op.width > target.word_bits else work


def take_ports(busy: int, uops: Sequence[int]) -> int | None:
    """The busy ports after issuing, or None if the first micro-operation finds no port."""
    if uops and not uops[0] & ~busy:
        return None
    for ports in uops:
        if free := ports & ~busy:
            busy |= 1 << (free.bit_length() - 1)
    return busy


# A copy between registers takes a slot at issue, but no port.
_RENAMER = 0xFF << 24


def _pipeline(name: str, unit: str, width: int, window: int, table: str) -> Pipeline:
    """Each row is `work: latency ports...`, with a letter for each port; `a` is tried last."""
    timings = {"free": Timing((), 0), "copy": Timing((_RENAMER,), 0)}
    for row in table.split(";"):
        work, figures = row.split(":")
        latency, *uops = figures.split()
        masks = tuple(sum(1 << (ord(port) - ord("a")) for port in ports) for ports in uops)
        timings[work.strip()] = Timing(masks, int(latency))
    if "blend" in timings:
        timings |= _picks_of_several_moves(timings)
    return Pipeline(name, unit, width, window, timings)


def _picks_of_several_moves(timings: Mapping[str, Timing]) -> dict[str, Timing]:
    """A blend with one permutation before or after it, or with two side by side before it."""
    picks = {}
    for count in (1, 2):
        for kinds in product(("shuffle", "cross"), repeat=count):
            uops = tuple(uop for kind in (*kinds, "blend") for uop in timings[kind].uops)
            latency = max(timings[kind].latency for kind in kinds) + timings["blend"].latency
            for order in ((*kinds, "blend"), ("blend", *kinds)):
                picks[" ".join(order)] = Timing(uops, latency)
    return picks


PIPELINES = (
    _pipeline(
        "icelake",
        "scalar",
        5,
        97,
        """alu: 1 abcd; shift: 1 bc; multiply: 4 a d abcd; low multiply: 3 a;
        select: 3 abcd abcd abcd; wide alu: 1 abcd bc; wide shift: 3 a;
        wide low multiply: 5 a a d abcd; bare multiply: 4 a d; flagged: 1 bc;
        load: 5 lm; store: 1 st""",
    ),
    _pipeline(
        "zen3",
        "scalar",
        6,
        96,
        """alu: 1 abcd; shift: 1 ab; multiply: 4 a abcd abcd; low multiply: 3 a;
        select: 3 abcd abcd abcd; wide alu: 1 abcd abcd; wide shift: 2 ab ab abcd abcd;
        wide low multiply: 5 a a abcd abcd; bare multiply: 4 a abcd; flagged: 1 abcd;
        load: 4 lmn; store: 1 st""",
    ),
    _pipeline(
        "zen5",
        "scalar",
        8,
        88,
        """alu: 1 abcdef; shift: 1 def; multiply: 4 abc abc abcdef; low multiply: 3 abc;
        select: 3 abcdef abcdef abcdef; wide alu: 1 abcdef abcdef;
        wide shift: 2 def def abcdef abcdef; wide low multiply: 5 abc abc abc abcdef;
        bare multiply: 4 abc abcdef; flagged: 1 abcdef; load: 4 lmno; store: 1 st""",
    ),
    _pipeline(
        "icelake",
        "ymm",
        5,
        97,
        """alu: 1 abc; shift: 1 ab; multiply: 5 ab; select: 2 abc abc; load: 7 lm; store: 1 st;
        blend: 1 abc; shuffle: 1 bc; cross: 3 c""",
    ),
    _pipeline(
        "zen3",
        "ymm",
        6,
        64,
        """alu: 1 abcd; shift: 1 cd; multiply: 3 ab; select: 1 ac; load: 8 lm; store: 1 s;
        blend: 1 abcd; shuffle: 1 cd; cross: 6 cd cd""",
    ),
    _pipeline(
        "zen5",
        "ymm",
        6,
        114,
        """alu: 2 abcd; shift: 2 cd; multiply: 3 ab; select: 2 ab; load: 8 lm; store: 1 st;
        blend: 2 abcd; shuffle: 2 abcd; cross: 4 cd""",
    ),
    _pipeline(
        "icelake",
        "zmm",
        5,
        97,
        """alu: 1 ab; shift: 1 a; multiply: 4 ab; low multiply: 15 ab ab ab; select: 1 ab;
        load: 8 lm; store: 1 s s; blend: 1 ab; shuffle: 1 b; cross: 3 b""",
    ),
    # Measured. An operation takes two passes through half of the width, so each port here is a pair
    # of pipes. In every other kind of register, Zen 4 has the ports of Zen 3, whose model it takes.
    _pipeline(
        "zen4",
        "zmm",
        6,
        64,
        """alu: 1 ab; shift: 1 b; multiply: 4 a; low multiply: 3 a; select: 1 ab; load: 10 l;
        store: 1 s s; blend: 1 ab; shuffle: 1 ab; cross: 5 b""",
    ),
    _pipeline(
        "zen5",
        "zmm",
        6,
        114,
        """alu: 2 abcd; shift: 2 cd; multiply: 4 ab; low multiply: 3 ab; select: 2 abcd;
        load: 9 lm; store: 1 s; blend: 2 abcd; shuffle: 2 abcd; cross: 5 bc""",
    ),
    # Vectors of 256 bits, with the instructions of AVX-512.
    _pipeline(
        "icelake",
        "ymm-evex",
        5,
        97,
        """alu: 1 abc; shift: 1 ab; multiply: 4 ab; low multiply: 15 ab ab ab; select: 1 abc;
        load: 7 lm; store: 1 st; blend: 1 abc; shuffle: 1 bc; cross: 3 c""",
    ),
    _pipeline(
        "zen4",
        "ymm-evex",
        6,
        64,
        """alu: 1 abcd; shift: 1 cd; multiply: 4 ab; low multiply: 3 ab; select: 1 abcd;
        load: 8 lm; store: 1 s; blend: 1 abcd; shuffle: 1 bcd; cross: 4 cd""",
    ),
    _pipeline(
        "zen5",
        "ymm-evex",
        6,
        114,
        """alu: 2 abcd; shift: 2 cd; multiply: 4 ab; low multiply: 3 ab; select: 2 abcd;
        load: 8 lm; store: 1 st; blend: 2 abcd; shuffle: 2 abcd; cross: 4 bc""",
    ),
    # Words of two limbs, with a carry-less multiplier.
    _pipeline(
        "icelake",
        "pclmul",
        5,
        97,
        """alu: 1 abc; shift: 1 ab; shuffle: 1 bc; multiply: 6 c; select: 2 abc abc abc;
        load: 6 lm; store: 1 st""",
    ),
    _pipeline(
        "zen3",
        "pclmul",
        6,
        64,
        """alu: 1 abcd; shift: 1 cd; shuffle: 1 cd; multiply: 4 a a; select: 2 abcd abcd abcd;
        load: 8 lm; store: 1 s""",
    ),
    _pipeline(
        "zen5",
        "pclmul",
        6,
        114,
        """alu: 2 abcd; shift: 2 cd; shuffle: 2 abcd; multiply: 5 a a; select: 4 abcd abcd abcd;
        load: 8 lm; store: 1 st""",
    ),
    _pipeline(
        "icelake",
        "vpclmul",
        5,
        97,
        """alu: 1 ab; shift: 1 a; shuffle: 1 b; multiply: 6 b b; select: 1 ab; load: 8 lm;
        store: 1 s s""",
    ),
    _pipeline(
        "zen5",
        "vpclmul",
        6,
        114,
        """alu: 2 abcd; shift: 2 cd; shuffle: 2 abcd; multiply: 5 a a; select: 2 abcd;
        load: 9 lm; store: 1 s""",
    ),
    _pipeline(
        "cortex-a72",
        "pmull",
        3,
        32,
        """alu: 3 ab; shift: 3 b b; shuffle: 3 ab; multiply: 3 a; select: 3 ab ab; load: 5 l;
        store: 1 s""",
    ),
    _pipeline(
        "neoverse-v2",
        "pmull",
        6,
        96,
        """alu: 2 abcd; shift: 2 cd; shuffle: 2 abcd; multiply: 2 abcd; select: 2 abcd;
        load: 6 lmn; store: 1 st""",
    ),
    # From Arm's optimisation guides. On the first two, the low half of a product holds the only
    # multiplier for three cycles, and the high half for four.
    _pipeline(
        "cortex-a72",
        "a64",
        3,
        96,
        """alu: 1 ab; flagged: 1 ab; shift: 1 ab; wide shift: 3 m; low multiply: 3 m m m;
        high multiply: 3 m m m m; load: 4 l; store: 1 s; select: 3 ab ab ab; wide alu: 1 ab ab;
        multiply: 3 m m m m m m m; wide low multiply: 3 m m m m m m m m m m""",
    ),
    _pipeline(
        "neoverse-n1",
        "a64",
        4,
        96,
        """alu: 1 abc; flagged: 1 abc; shift: 1 abc; wide shift: 3 a; low multiply: 2 a a a;
        high multiply: 2 a a a a; load: 4 kl; store: 1 kl; select: 3 abc abc abc;
        wide alu: 1 abc abc; multiply: 2 a a a a a a a; wide low multiply: 2 a a a a a a a a a a""",
    ),
    _pipeline(
        "neoverse-v2",
        "a64",
        8,
        120,
        """alu: 1 abcdef; flagged: 1 abcd; shift: 1 abcdef; wide shift: 3 ab; low multiply: 2 ab;
        high multiply: 3 ab; load: 4 klm; store: 1 kl; select: 3 abcdef abcdef abcdef;
        wide alu: 1 abcd abcd; multiply: 3 ab ab; wide low multiply: 4 ab ab ab""",
    ),
    # An accumulator is forwarded from one multiplication to the next, so a chain of them runs at
    # the pace of the port; the latency here is that of a link in such a chain.
    _pipeline(
        "cortex-a72",
        "neon",
        3,
        32,
        """alu: 3 ab; shift: 3 b; multiply: 2 a; low multiply: 4 a; select: 3 ab; wide alu: 3 ab;
        wide shift: 3 b; load: 5 l; store: 1 s""",
    ),
    _pipeline(
        "neoverse-v2",
        "neon",
        6,
        96,
        """alu: 2 abcd; shift: 2 cd; multiply: 2 ab; low multiply: 4 ab; select: 2 abcd;
        wide alu: 2 abcd; wide shift: 2 cd; load: 6 lmn; store: 1 st""",
    ),
    # From LLVM's scheduling models. POWER9 runs a vector operation on a pair of its four slices.
    _pipeline(
        "power9",
        "vsx",
        6,
        44,
        """alu: 2 abcd; shift: 2 abcd; low multiply: 5 ac; select: 4 abcd abcd abcd;
        multiply: 6 ac bd; wide alu: 2 ac bd; wide shift: 3 ac bd ac bd; to vector: 2 abcd abcd;
        from vector: 3 abcd; funnel: 4 abcd abcd abcd; signed wide: 5 ac ac abcd abcd;
        load: 4 lmno; store: 1 st""",
    ),
    _pipeline(
        "z14",
        "vx",
        6,
        60,
        """alu: 1 ab; shift: 1 ab; low multiply: 8 ab; select: 3 ab ab ab; multiply: 8 v;
        wide alu: 2 vw; wide shift: 3 vw vw; to vector: 3 cd; from vector: 3 cd;
        funnel: 3 cd ab ab; signed wide: 9 ab ab ab cd; load: 4 lm; store: 1 cd""",
    ),
    _pipeline(
        "z15",
        "vx",
        6,
        60,
        """alu: 1 ab; shift: 1 ab; low multiply: 8 ab; select: 3 ab ab ab; multiply: 6 vw;
        wide alu: 2 vw; wide shift: 3 vw vw; to vector: 3 cd; from vector: 3 cd;
        funnel: 3 cd ab ab; signed wide: 9 ab ab ab cd; load: 4 lm; store: 1 cd""",
    ),
    # Only for estimates: `schedule/mips` has the model of the assembly that is printed.
    _pipeline(
        "4km",
        "mips",
        1,
        1,
        """alu: 1 a; shift: 1 a; low multiply: 2 a a a; select: 1 a a a; multiply: 2 a a a;
        wide alu: 1 a a a a; wide shift: 1 a a a a; wide low multiply: 2 a a a a a a a a;
        load: 2 a; store: 1 a""",
    ),
)


# How many micro-operations of a loop stay decoded. Zen's caches are larger than this, but the long
# encodings of vector instructions fill them early.
DECODED = {"icelake": 2300, "zen3": 2500, "zen5": 3700, "cortex-a72": 2000, "neoverse-v2": 1500}
DECODED |= {"zen4": 3700, "neoverse-n1": 2000}
# These decode from the instruction cache: 32 KiB on POWER9, and 128 KiB on the others.
DECODED |= {"power9": 8000, "z14": 20000, "z15": 20000}


def pipelines_of(target: Target) -> tuple[Pipeline, ...]:
    return tuple(pipeline for pipeline in PIPELINES if pipeline.unit == target.unit)

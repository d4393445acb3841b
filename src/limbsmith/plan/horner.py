"""Plans a polynomial hash for messages of some length: the scheme, and the groups to a carry.

Every layout and reduction is tried on one long pass. The best get every number of groups, and the
best of those every carry chain; these are judged by whole messages, the key's powers included.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from statistics import fmean, geometric_mean

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.methods import BY_PAIRS, MONTGOMERY
from limbsmith.arith.scheme import Scheme
from limbsmith.errors import InputError
from limbsmith.fields.hashes import PolynomialHash
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.horner import block_by_block, in_groups, in_words
from limbsmith.formulas.loops import Loop, lower_loop
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.ir.hoisting import Hoisted, hoisted
from limbsmith.ir.program import Program
from limbsmith.plan.choices import Choices
from limbsmith.prove.claim import Proof, ProofError
from limbsmith.prove.horner import HashProof, prove_hash, prove_pass
from limbsmith.prove.programs import prove
from limbsmith.schedule.cost import pass_cycles
from limbsmith.schedule.order import FULL_EFFORT, schedule
from limbsmith.targets.target import Target

MAX_GROUPS = 32
MAX_LENGTH = 1 << 30
_GROUPS = (1, 2, 4, 8, 16)
_COUNTS, _LEADERS, _FINALISTS = 2, 3, 2
# Messages of these fractions of the length are costed, so that no plan suits just one remainder.
_SPREAD = (0.8, 0.9, 1, 1.1, 1.2)
# Longer passes cost code, so each doubling must gain this much.
_WORTH_DOUBLING = 1.03
# Powers that are too many for the registers stay a lane each, where that saves enough memory.
_GROUPS_IN_REGISTERS, _LANES_FOR_ROWS = 2, 4
_FEW_GROUPS = 4


@dataclass(frozen=True)
class HashCandidate:
    """With modelled cycles on each core: for a byte in the longest pass, and for a message.
    `rounds` are the limbs that the longest pass carries from, round by round."""

    scheme: Scheme
    groups: int
    rounds: tuple[tuple[int, ...], ...]
    per_byte: Mapping[str, float]
    message: Mapping[str, float]

    @cached_property
    def score(self) -> float:
        penalty = _WORTH_DOUBLING ** self.groups.bit_length()
        return round(float(geometric_mean(self.message.values()) * penalty), 4)


@dataclass(frozen=True)
class HashPlan:
    winner: HashCandidate
    proof: HashProof
    runners_up: tuple[HashCandidate, ...]


def block_order(hashed: PolynomialHash, target: Target) -> tuple[int, ...]:
    load = target.block_load(hashed.block_bits)
    return load.order if load else tuple(range(target.lanes))


def plan_hash(
    hashed: PolynomialHash,
    target: Target,
    length: int,
    choices: Choices | None = None,
    groups: int | None = None,
) -> HashPlan:
    """In one lane, one group to a carry is Horner's rule itself, which needs no powers."""
    if groups is not None and not 1 <= groups <= MAX_GROUPS:
        raise InputError(f"--groups must be from 1 to {MAX_GROUPS}, not {groups}")
    if not 1 <= length <= MAX_LENGTH:
        raise InputError(f"--length must be from 1 to {MAX_LENGTH} bytes, not {length}")
    search = _Search(hashed, target, length, choices or Choices())
    ranking = search.run(groups)
    for index, candidate in enumerate(ranking):
        try:
            proof = search.proved(candidate.scheme, candidate.groups)
        except (UnfitError, ProofError) as error:
            search.refusals.append(str(error))
        else:
            return HashPlan(candidate, proof, tuple(ranking[index + 1 :]))
    cause = search.refusals[0] if search.refusals else "it has no such layout that folds"
    raise InputError(f"no hash over {hashed.field.brief} on {target.name} can be proved: {cause}")


class _Search:
    def __init__(
        self, hashed: PolynomialHash, target: Target, length: int, choices: Choices
    ) -> None:
        self.refusals: list[str] = []
        self._hashed, self._target, self._choices = hashed, target, choices
        self._group_bytes = hashed.block_bytes * target.lanes
        self._totals = [max(1, round(length * x / self._group_bytes)) for x in _SPREAD]
        self._candidates: dict[tuple[Scheme, int], HashCandidate | None] = {}

    def run(self, pinned: int | None) -> list[HashCandidate]:
        counts = [pinned] if pinned else [k for k in _GROUPS if k <= max(self._totals)]
        opened = [*islice(self._openings(counts[max(len(counts) - 2, 0)]), _COUNTS)]
        leaders: dict[tuple[object, str], Scheme] = {}
        for _, scheme in sorted((x for each in opened for x in each), key=lambda pair: pair[0]):
            leaders.setdefault((scheme.layout, scheme.product), scheme)
        best = self._ranked(product(list(leaders.values())[:_LEADERS], counts))[:_FINALISTS]
        chains = self._choices.chains(self._target)
        self._ranked((replace(x.scheme, carries=chain), x.groups) for x in best for chain in chains)
        return self._ranked(list(self._candidates))

    def proved(self, scheme: Scheme, groups: int) -> HashProof:
        effort = FULL_EFFORT if scheme.reorders else 1
        enter, steps, leave = self._lowered(scheme, groups)

        def whole(lowered: Lowered) -> Proof:
            return prove(schedule(lowered.program, self._target, effort)[0], lowered.claim)

        passes = [
            prove_pass(self._code(x.program, effort), x.program, x.claim, self._target.lanes)
            for x in steps
        ]
        order = block_order(self._hashed, self._target)
        return prove_hash(self._hashed, order, whole(enter), passes, whole(leave))

    def _openings(self, groups: int) -> Iterator[list[tuple[float, Scheme]]]:
        """For each number of limbs that fits, its schemes with the cycles of a pass."""
        field, target, choices = self._hashed.field, self._target, self._choices
        reductions = [name for name in choices.reductions(field, target) if name not in MONTGOMERY]
        products = choices.products(1)[:1]
        products += (BY_PAIRS,) * (not choices.product and not target.carry_flags)
        loop = self._loop(groups)
        for count in choices.counts(field, target):
            costed = []
            for reduction, name in product(reductions, products):
                for layout in choices.layouts(field, target, reduction, count):
                    scheme = Scheme(target, layout, name, reduction, choices.chains(target)[0])
                    if layout.signed and not choices.signed:
                        continue
                    try:
                        body = self._code(lower(loop.steps[0], scheme).program, 1).body
                    except UnfitError as error:
                        self.refusals.append(str(error))
                        continue
                    cycles = geometric_mean(pass_cycles(body, target).values())
                    costed.append((round(cycles, 4), scheme))
            if costed:
                yield costed

    def _ranked(self, entries: Iterable[tuple[Scheme, int]]) -> list[HashCandidate]:
        found = []
        for entry in entries:
            if entry not in self._candidates:
                try:
                    self._candidates[entry] = self._costed(*entry)
                except UnfitError as error:
                    self.refusals.append(str(error))
                    self._candidates[entry] = None
            found.append(self._candidates[entry])
        return sorted(filter(None, found), key=lambda candidate: candidate.score)

    def _costed(self, scheme: Scheme, groups: int) -> HashCandidate:
        enter, steps, leave = self._lowered(scheme, groups)
        codes = [self._code(step.program, 1) for step in steps]
        cycles = [pass_cycles(code.body, self._target) for code in codes]
        lengths = [_groups_in(step.program) for step in steps]
        once = [enter.program, leave.program, *filter(None, [codes[0].prelude])]
        fixed = [schedule(program, self._target, 1)[1].cycles for program in once]

        # Each word that is kept must be wiped too, at about a cycle.
        kept = sum(len(port.words) for program in once for port in program.outputs)

        def message(core: str, total: int) -> float:
            spent = kept + sum(fmean((each[core].latency, each[core].throughput)) for each in fixed)
            left = total - _groups_in(enter.program)
            for length, each in zip(lengths, cycles, strict=True):
                spent, left = spent + left // length * each[core], left % length
            return spent

        return HashCandidate(
            scheme,
            groups,
            steps[0].carry_rounds[-1] if steps[0].carry_rounds else (),
            {core: x / (lengths[0] * self._group_bytes) for core, x in cycles[0].items()},
            {core: fmean(message(core, total) for total in self._totals) for core in cycles[0]},
        )

    def _loop(self, groups: int) -> Loop:
        hashed, target = self._hashed, self._target
        if target.lanes == groups == 1:
            return in_words(block_by_block(hashed), hashed, target.word_bits)
        in_rows = target.lanes >= _LANES_FOR_ROWS and groups > _GROUPS_IN_REGISTERS
        # On halves of products a short pass mostly waits for its carry, so none is to run twice.
        shifts = range(groups.bit_length()) if target.multiplies_in_halves else (0, 2)
        lengths = sorted({1, *(max(groups >> shift, 1) for shift in shifts)}, reverse=True)
        loop = in_groups(hashed, block_order(hashed, target), lengths, in_rows=in_rows)
        return in_words(loop, hashed, target.word_bits)

    def _lowered(self, scheme: Scheme, groups: int) -> tuple[Lowered, list[Lowered], Lowered]:
        lowered = lower_loop(_for_latency(self._loop(groups), scheme), scheme)
        return lowered.enter, [x for x in lowered.steps if isinstance(x, Lowered)], lowered.leave

    def _code(self, program: Program, effort: int) -> Hoisted:
        """Full words scale a key in an instruction or two, which is no slower than a load."""
        target, written = self._target, {port.name for port in program.outputs}
        fixed = [
            x.name
            for x in program.inputs
            if x.kind in ("limbs", "shared") and x.name not in written
        ]
        widest = target.wide_bits if target.multiplies_in_pairs else target.word_bits
        code = hoisted(program, fixed, 0 if target.carry_flags else widest, target.lanes)
        prelude = code.prelude and schedule(code.prelude, target, 1)[0]
        return Hoisted(prelude, schedule(code.body, target, effort)[0])


def _for_latency(loop: Loop, scheme: Scheme) -> Loop:
    """Outside the long passes, a hash on halves of products mostly waits for its last carry. So
    those parts spare it Karatsuba's subtractions, and fold into the factors if these have room."""
    target, layout = scheme.target, scheme.layout
    if scheme.product != BY_PAIRS or not target.multiplies_in_halves:
        return loop
    has_room = max(limb.hi for limb in scheme.stored) * layout.fold >> target.factor_bits == 0

    def plain(formula: Formula) -> Formula:
        groups = sum(kind == "blocks" for kind in formula.kinds.values())
        if formula is loop.steps[0] or groups > _FEW_GROUPS:
            return formula
        return replace(
            formula, methods=("scheduled", "fold-factors" if has_room else scheme.reduction)
        )

    return replace(
        loop, enter=plain(loop.enter), steps=tuple(map(plain, loop.steps)), leave=plain(loop.leave)
    )


def _groups_in(program: Program) -> int:
    return sum(port.kind == "blocks" for port in program.inputs)

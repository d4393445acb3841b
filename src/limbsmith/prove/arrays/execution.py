"""Runs a Procedure on cells. Every word must fit, and every access must lie in its array."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from limbsmith.ir.arrays.ops import BITS, RANGES, Word
from limbsmith.ir.arrays.procedures import Array, Book, Call, LaneOp, Procedure, Stage, unrolled
from limbsmith.prove.arrays.claims import ArrayProof, Product, Span
from limbsmith.prove.arrays.forms import Algebra, Form
from limbsmith.prove.arrays.rules import RULES, Cell
from limbsmith.prove.claim import ProofError


@dataclass(frozen=True, eq=False)
class View:
    """Some consecutive cells of a store. None is a cell that nothing has written.

    `shadows` are the stores of the outputs that may be the same memory as this input.
    """

    name: str
    word: Word
    cells: list[Cell | None]
    start: int
    length: int
    writable: bool
    shadows: list[list[Cell | None]] = field(default_factory=list)

    def part(self, at: int, length: int) -> slice:
        if not 0 <= at <= self.length - length:
            raise ProofError(f"{self.name}[{at}..{at + length - 1}] lies outside that array")
        return slice(self.start + at, self.start + at + length)

    def read(self, at: int, length: int) -> list[Cell]:
        part = self.part(at, length)
        cells = [cell for cell in self.cells[part] if cell]
        if len(cells) < length:
            raise ProofError(f"{self.name}[{at}..] is read before it is written")
        if any(any(shadow[part]) for shadow in self.shadows):
            raise ProofError(f"{self.name}[{at}..] is read after an output may have replaced it")
        return cells

    def write(self, at: int, cells: Sequence[Cell]) -> None:
        if not self.writable:
            raise ProofError(f"{self.name} is written, though it is an input")
        check_fit(cells, self.word)
        self.cells[self.part(at, len(cells))] = cells


Frame = dict[str, View]


def blank(array: Array) -> View:
    return View(array.name, array.word, [None] * array.length, 0, array.length, writable=True)


def check_fit(cells: Sequence[Cell], word: Word) -> None:
    least, most = RANGES[word]
    for lo, hi, _ in cells:
        if lo < least or hi > most:
            raise ProofError(f"{lo}..{hi} does not fit in {word}")


def check_span(view: View, span: Span) -> list[Form]:
    """The forms of the live elements."""
    cells = view.read(0, view.length)
    for i, (lo, hi, _) in enumerate(cells):
        least, most = (span.lo, span.hi) if i < span.live else (0, 0)
        if lo < least or hi > most:
            raise ProofError(f"{view.name}[{i}] lies in {lo}..{hi}, not within {least}..{most}")
    return [form for _, _, form in cells[: span.live]]


class Execution:
    """A call of a proved product is taken on its claim. Any other call is followed."""

    def __init__(self, book: Book, lemmas: Mapping[str, ArrayProof], algebra: Algebra) -> None:
        self._book, self._lemmas, self._algebra = book, lemmas, algebra
        self._tables = {
            table.name: self.given(
                Array(table.name, table.word, len(table.values)),
                [self.constant(value) for value in table.values],
            )
            for table in book.tables
        }

    def constant(self, value: int) -> Cell:
        return value, value, self._algebra.constant(value)

    def spanned(self, array: Array, span: Span, forms: Sequence[Form]) -> list[Cell]:
        live = [(span.lo, span.hi, form) for form in forms]
        return live + [self.constant(0)] * (array.length - span.live)

    @staticmethod
    def given(array: Array, cells: Sequence[Cell]) -> View:
        view = blank(array)
        view.write(0, cells)
        return replace(view, writable=False)

    def run(self, procedure: Procedure, parameters: Frame) -> Frame:
        """All its arrays, as it leaves them."""
        scratch = {array.name: blank(array) for array in procedure.scratch}
        frame = self._tables | parameters | scratch
        if len(frame) != len(self._tables) + len(procedure.parameters) + len(procedure.scratch):
            raise ProofError(f"{procedure.name} has two arrays of one name")
        for statement, indices in unrolled(procedure.body):
            try:
                if isinstance(statement, Call):
                    self._call(statement, frame, indices)
                else:
                    self._stage(statement, frame, indices)
            except ProofError as error:
                where = "".join(f", {index} = {value}" for index, value in indices.items())
                raise ProofError(f"{procedure.name}{where}: {error}") from None
        return frame

    def _call(self, call: Call, frame: Frame, indices: Mapping[str, int]) -> None:
        callee, passed = self._book.procedures[call.procedure], {}
        for array, place in zip(callee.parameters, call.arguments, strict=True):
            view, is_output = frame[place.array], array in callee.outputs
            if view.word != array.word or is_output > view.writable:
                raise ProofError(f"{view.name} cannot stand for {array.name} of {callee.name}")
            start = view.part(place.at(indices), array.length).start
            passed[array.name] = replace(view, start=start, length=array.length, writable=is_output)
        lemma = self._lemmas.get(callee.name)
        if not (lemma and lemma.procedure == callee and isinstance(lemma.claim.value, Product)):
            self.run(callee, passed)
            return
        (output,), spans = callee.outputs, lemma.claim.spans
        result, factors = passed[output.name], [passed[array.name] for array in callee.inputs]
        if any(_clash(result, factor, overlays=lemma.claim.overlays) for factor in factors):
            raise ProofError(f"the output of {callee.name} overlaps an input")
        xs, ys = (check_span(passed[array.name], spans[array.name]) for array in callee.inputs)
        forms = self._algebra.called(lemma.claim.value, xs, ys, spans[output.name].live)
        result.write(0, self.spanned(output, spans[output.name], forms))

    def _stage(self, stage: Stage, frame: Frame, indices: Mapping[str, int]) -> None:
        values: list[list[Cell]] = []
        for op in stage.ops:
            try:
                cells = self._op(op, stage, [values[arg] for arg in op.args], frame, indices)
                check_fit(cells, stage.word)
            except ProofError as error:
                raise ProofError(f"{op.kind} {len(values)} of [{stage.note}]: {error}") from None
            values.append(cells)

    def _op(
        self,
        op: LaneOp,
        stage: Stage,
        args: Sequence[list[Cell]],
        frame: Frame,
        indices: Mapping[str, int],
    ) -> list[Cell]:
        if any(len(arg) != stage.lanes for arg in args):
            raise ProofError("an argument does not fill the lanes")
        match op.kind, op.place:
            case "const", _:
                return [self.constant(op.imm[0])] * stage.lanes
            case "pick", _:
                both = args[0] + args[1]
                return [both[source] for source in op.imm]
            case "load", place if place:
                return frame[place.array].read(place.at(indices), stage.lanes)
            case "spread", place if place:
                period = op.imm[0]
                return frame[place.array].read(place.at(indices), period) * (stage.lanes // period)
            case "store", place if place:
                frame[place.array].write(place.at(indices), args[0])
                return []
            case kind, None if kind in RULES:
                return list(map(partial(RULES[kind], self._algebra, BITS[stage.word]), *args))
        raise ProofError("the prover does not know this operation")


def _clash(output: View, factor: View, *, overlays: bool) -> bool:
    """Whether they share memory in a way that the callee's proof does not cover."""
    shared = output.cells is factor.cells or any(s is output.cells for s in factor.shadows)
    if not shared or (overlays and output.start == factor.start):
        return False
    return -output.length < output.start - factor.start < factor.length

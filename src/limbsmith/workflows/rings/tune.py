"""Times a ring's leading products on this CPU, and saves the fastest as a plan file."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from flint import nmod_poly

from limbsmith.emit.rings.files import ring_files
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.ring_files import ring_plan_text
from limbsmith.plan.ring_products import ranked_products
from limbsmith.plan.rings import RingModule, plan_ring
from limbsmith.toolchain.timing import Entrant, try_compiler
from limbsmith.workflows.rings.comparison import Exact
from limbsmith.workflows.rings.generate import RingRequest
from limbsmith.workflows.saving import save
from limbsmith.workflows.tune import Progress, Tuned, conditions_of, measure, prepared

_LEADERS = 4
# As a multiple of the best modelled cost.
_HOPELESS = 2


@dataclass(frozen=True)
class _Digits:
    """An element is an integer, whose digits in base q are its coefficients."""

    ring: PolynomialRing

    @property
    def size(self) -> int:
        return int(self.ring.q**self.ring.degree)

    def mul(self, x: int, y: int) -> int:
        return self._number(self._polynomial(x) * self._polynomial(y) % Exact(self.ring).f)

    def power(self, x: int, exponent: int) -> int:
        return self._number(self._polynomial(x).pow_mod(exponent, Exact(self.ring).f))

    def encode(self, x: int) -> bytes:
        return Exact(self.ring).encoded(self._polynomial(x))

    def _polynomial(self, x: int) -> nmod_poly:
        digits = []
        while x:
            x, digit = divmod(x, self.ring.q)
            digits.append(digit)
        return nmod_poly(digits, self.ring.q)

    def _number(self, polynomial: nmod_poly) -> int:
        number = 0
        for digit in reversed(polynomial.coeffs()):
            number = number * self.ring.q + int(digit)
        return number


def tune_ring(
    request: RingRequest, output: Path, command: str | None, flags: str, progress: Progress
) -> Tuned[str]:
    """Whatever is timed has the whole interface proved."""
    ((target, pin),), ring = request.pins().items(), request.ring
    compiler = prepared(target, target, output, command, flags)
    with tempfile.TemporaryDirectory() as folder:
        try_compiler(compiler, Path(folder))
        (ranked,) = (
            ranked_products(x, target, x.q // 2, pin) for x in progress("Planning", [ring])
        )
        leaders = [each for each in ranked[:_LEADERS] if each[1] <= _HOPELESS * ranked[0][1]]
        modules = (plan_ring(ring, target, method) for method, _ in progress("Proving", leaders))
        ranking = measure(_entries(modules), compiler, Path(folder), progress)
    tuned = Tuned(f"{ring} on {target.name}", tuple(ranking), (), conditions_of(compiler))
    save(
        output.parent, {output.name: ring_plan_text(ring, target, ranking[0].scheme, [tuned.note])}
    )
    return tuned


def _entries(modules: Iterable[RingModule]) -> list[tuple[str, float, Entrant]]:
    entries = []
    for module in modules:
        digits, files = _Digits(module.ring), ring_files("fe", [module], "limbsmith tune")
        entrant = Entrant(module.method, 1, digits, digits.encode, files, "fe.c")
        entries.append((*module.rankings["mul"][0], entrant))
    return entries

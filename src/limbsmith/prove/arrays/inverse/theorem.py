"""The argument that divsteps invert, and the outline that a Procedure must have for it.

Let F be monic of degree n, and a of lower degree, over a field. A divstep takes (delta, f, g) to
(1 - delta, g, (g0 f - f0 g) / x) if delta > 0 and g0 is not 0, and else to
(1 + delta, f, (f0 g - g0 f) / x). It does the same to (v, w), by the same f0 and g0.

The theorem, which is not proved here, is 6.2 of Bernstein and Yang, "Fast constant-time gcd
computation and modular inversion" (2019). Start from delta = 1, f = x^n F(1/x), g = x^(n-1) a(1/x)
and (v, w) = (0, 1), and take 2n - 1 steps. Then delta is twice the degree of gcd(F, a). If that is
0, the inverse of a is x^(1-n) v(1/x) / f0.

These lemmas are not checked by machine either. Most are inductions on the steps, k.
1. f0 is never 0, and |delta| <= k + 1.
2. f has no exponent above n, nor g above n - 1. v and w have none above 0, or below -k;
   and after the first step, which divides it by x, w has none above -1.
3. Let each step give g and w a nonzero factor, and f and v another. Then (f, v) and (g, w) each
   have such a factor throughout, so the swaps, delta and v / f0 are as they were. In particular, a
   step may take f0 g - g0 f whether it swaps or not.
4. After one step more, making 2n, delta is 1 exactly if it was 0; then f and v are unchanged.
5. delta + k is odd. So for an even k, if delta > 0 after the next step, then that step did not swap
   though delta was positive: g0 was 0, and the step only multiplied g and w by f0 / x. The step
   after it may therefore decide by g1, and if it swaps, take g / x and w / x as the new f and v.

All else is checked: the entry and the exit on every coefficient, each stage of a step on symbols
and ranges, and the loops by following which coefficients are right after how many steps.
"""

from flint import fmpz

from limbsmith.ir.arrays.procedures import Book, Procedure
from limbsmith.prove.arrays.claims import ArrayClaim, Inverse, Span, centred
from limbsmith.prove.arrays.inverse.coefficients import check_coefficients
from limbsmith.prove.arrays.inverse.outline import Outline, require
from limbsmith.prove.arrays.inverse.slices import check_slices
from limbsmith.prove.claim import ProofError


def check_inverse(book: Book, procedure: Procedure, claim: ArrayClaim, inverse: Inverse) -> None:
    try:
        q, n = inverse.modulus, claim.spans["a"].live
        exponents = [exponent for exponent, _ in inverse.tail]
        spans = {"r": centred(q // 2, n), "ok": Span(0, 1, 1), "a": centred(q // 2, n)}
        require(
            claim.spans == spans
            and [array.name for array in procedure.outputs] == ["r", "ok"]
            and [array.name for array in procedure.inputs] == ["a"]
            and len(exponents) == len(set(exponents) & set(range(n)))
            and fmpz(q).is_prime(),
            "the claim of an inverse is malformed",
        )
        is_sliced = any(array.word == "b64" for array in procedure.scratch)
        (check_slices if is_sliced else check_coefficients)(
            Outline(book, procedure, claim, inverse)
        )
    except ProofError as error:
        raise ProofError(f"{procedure.name}: {error}") from None
    except LookupError as error:
        raise ProofError(f"{procedure.name}: {error} is not where a divstep has it") from None

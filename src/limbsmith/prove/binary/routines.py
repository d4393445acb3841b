"""Proves what a Routine computes in GF(2^m), as a polynomial in its input."""

from collections.abc import Mapping

from limbsmith.ir.routine import Routine
from limbsmith.prove.binary.powers import ITSELF, ONE, Powers, Terms
from limbsmith.prove.claim import Proof, ProofError, RoutineClaim, RoutineProof, blaming
from limbsmith.prove.composition import check_ranges, followed


def prove_binary_routine(
    routine: Routine, claim: RoutineClaim, callees: Mapping[str, Proof]
) -> RoutineProof:
    """A RoutineProof, or a ProofError."""
    powers = Powers(claim.modulus)
    expected: dict[str, list[Terms | None]] = {
        "inverse": [powers.inverse],
        "square_root": [powers.root, ONE],
        "half_trace": [powers.half_trace],
    }
    with blaming(routine.name):
        check_ranges(routine, claim, callees)
        given = {routine.inputs[0].name: ITSELF}
        results = followed(routine, callees, given, powers.evaluate, powers.squared)
        if results != expected.get(claim.computes):
            raise ProofError(f"value: the result is not the {claim.computes}")
    return RoutineProof(routine, claim)

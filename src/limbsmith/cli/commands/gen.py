"""`limbsmith gen`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from limbsmith.arith.binary import scheme as binary
from limbsmith.cli.commands.pins import Pins, ring_request
from limbsmith.plan.choices import Choices
from limbsmith.targets.portable import PORTABLE64
from limbsmith.workflows.fields import target_for
from limbsmith.workflows.generate import generate


def gen(
    field: Sequence[str],
    target: Sequence[str],
    output: Path,
    name: str,
    plan_file: Path | None,
    formula_file: Path | None,
    **pins: Unpack[Pins],
) -> None:
    unasked = not (target or plan_file)
    names = [PORTABLE64.name] if unasked else target
    if request := ring_request(field, names, plan_file, pins, formula=formula_file):
        from limbsmith.cli.reports.rings import gen_ring

        print("\n".join(gen_ring(request, output, name, unasked=unasked)))
        return
    done = generate(" ".join(field), names, output, name, Choices(**pins), plan_file, formula_file)
    for plan in done.plans:
        scheme = plan.module.scheme
        print(f"{scheme.layout.field.brief} on {scheme.target.name}: {scheme}; proved")
        if isinstance(scheme, binary.BinaryScheme) and scheme.leaks:
            print(binary.LEAK)
    if fused := done.plans[0].module.formulas:
        print(f"formulas: {', '.join(f'{name}_{proof.name}' for proof in fused)}")
    print(f"wrote {' and '.join(map(str, done.paths))}")
    native = target_for(done.plans[0].module.scheme.layout.field, "native")
    if unasked and native.level > PORTABLE64.level:
        print(f"This CPU also runs {native.name}, which is faster: add -t native.")

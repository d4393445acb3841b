"""From the text of a field to a header and a source file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.files import field_files
from limbsmith.emit.many import NEEDED
from limbsmith.emit.names import check_name
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan
from limbsmith.workflows.fields import field_of, plan_field, target_for
from limbsmith.workflows.formula_files import contents_with, load_formulas
from limbsmith.workflows.replay import load_scheme, pins_of, replay
from limbsmith.workflows.saving import check_writable, save


@dataclass(frozen=True)
class Generated:
    plans: tuple[Plan, ...]
    paths: tuple[Path, ...]


def generate(
    text: str,
    target_names: Sequence[str],
    folder: Path,
    name: str,
    choices: Choices,
    plan_file: Path | None = None,
    formula_file: Path | None = None,
) -> Generated:
    """Writes nothing unless every target is planned and proved.

    A plan file serves its own target, which is the only one if none is named. Formulas work on
    the elements of the first target.
    """
    field = field_of(text)
    targets = list(dict.fromkeys(target_for(field, each) for each in target_names))
    saved = load_scheme(plan_file, field, targets, choices) if plan_file else None
    if saved and not targets:
        targets = [saved.target]
    check_name(name)
    check_writable(folder, (f"{name}.h", f"{name}.c"))
    formulas = load_formulas(formula_file, field, name) if formula_file else ()
    wanted = {target: Contents(NEEDED) for target in targets}
    wanted[targets[0]] = contents_with(formulas, field)
    plans = tuple(
        replay(saved, contents)
        if saved and saved.target.name == target.name
        else plan_field(field, target, choices, contents)
        for target, contents in wanted.items()
    )
    # Rebuilt from what was understood, so that no text of the user's reaches the files unchecked.
    command = [f"limbsmith gen '{field}'", *(f"-t {target.name}" for target in targets)]
    command += [f"--name {name}", *_flags(choices, saved, alone=len(targets) == 1)]
    if formula_file:
        is_plain = re.fullmatch(r"\w[\w.-]*", formula_file.name, re.ASCII)
        command.append(f"--formula {formula_file.name if is_plain else 'FILE'}")
    summaries = {each.formula.name: each.summary for each in formulas}
    files = field_files(name, [each.module for each in plans], " ".join(command), summaries)
    save(folder, files)
    return Generated(plans, tuple(folder / file for file in files))


def _flags(choices: Choices, saved: AnyScheme | None, *, alone: bool) -> list[str]:
    """A saved plan is spelled out as pins, unless they would bind other targets too."""
    if saved is None:
        return choices.flags()
    return pins_of(saved).flags() if alone else ["--plan PLAN", *choices.flags()]

"""From the text of a field to a header and a source file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from limbsmith.emit.files import field_files
from limbsmith.emit.many import NEEDED
from limbsmith.emit.names import check_name
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan, plan
from limbsmith.toolchain.host import resolve_target
from limbsmith.workflows.saving import check_writable, save


@dataclass(frozen=True)
class Generated:
    plans: tuple[Plan, ...]
    paths: tuple[Path, ...]


def generate(
    text: str, target_names: Sequence[str], folder: Path, name: str, choices: Choices
) -> Generated:
    """Writes nothing unless every target is planned and proved."""
    field = parse_field(text)
    first, *others = targets = list(dict.fromkeys(map(resolve_target, target_names)))
    check_name(name)
    check_writable(folder, (f"{name}.h", f"{name}.c"))
    plans = (
        plan(field, first, choices),
        *(plan(field, target, choices, Contents(NEEDED)) for target in others),
    )
    # Rebuilt from what was understood, so none of the user's own text reaches the files.
    command = [f"limbsmith gen '{field}'", *(f"-t {target.name}" for target in targets)]
    command += [f"--name {name}", *choices.flags()]
    files = field_files(name, [each.module for each in plans], " ".join(command))
    save(folder, files)
    return Generated(plans, tuple(folder / file for file in files))

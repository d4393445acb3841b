"""Reorders a Stage so that fewer of its values have to wait in registers."""

from dataclasses import replace

from limbsmith.ir.arrays.procedures import LaneOp, Stage


def with_short_lives(stage: Stage) -> Stage:
    """Each store follows just what it still needs, depth first. So the Stage must store to no
    array that it loads from."""
    stores = [position for position, op in enumerate(stage.ops) if op.kind == "store"]
    ops: list[LaneOp] = []
    moved: dict[int, int] = {}

    def placed(position: int) -> int:
        if position not in moved:
            op = stage.ops[position]
            ops.append(replace(op, args=tuple(map(placed, op.args))))
            moved[position] = len(ops) - 1
        return moved[position]

    for position in stores:
        placed(position)
    return replace(stage, ops=tuple(ops))

"""All that a formula file may import. See `limbsmith gen --formula`.

from limbsmith.formula import Condition, Value, select

def scale_if(x: Value, wanted: Condition) -> Value:
    return select(x, 3 * x, wanted)
"""

from limbsmith.formulas.values import Condition, Value, cswap, select

__all__ = ["Condition", "Value", "cswap", "select"]

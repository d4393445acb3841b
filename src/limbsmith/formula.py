"""All that a file for `limbsmith gen --formula` may import."""

from limbsmith.formulas.values import Condition, Value, cswap, select

__all__ = ["Condition", "Value", "cswap", "select"]

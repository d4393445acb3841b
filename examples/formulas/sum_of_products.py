"""limbsmith gen '2^255 - 19' --formula sum_of_products.py"""

from limbsmith.formula import Value


def dot4(
    a0: Value, a1: Value, a2: Value, a3: Value, b0: Value, b1: Value, b2: Value, b3: Value
) -> Value:
    """a0 b0 + a1 b1 + a2 b2 + a3 b3."""
    return a0 * b0 + a1 * b1 + a2 * b2 + a3 * b3

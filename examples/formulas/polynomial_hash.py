"""limbsmith gen '2^130 - 5' --formula polynomial_hash.py"""

from limbsmith.formula import Value


def key_powers(r: Value) -> dict[str, Value]:
    """The powers of the key that absorb4 needs."""
    return {f"r{n}": r**n for n in (2, 3, 4)}


def absorb(h: Value, m: Value, r: Value) -> Value:
    """Takes the block m into the hash h, under the key r: (h + m) r."""
    return (h + m) * r


def absorb4(
    h: Value,
    m1: Value,
    m2: Value,
    m3: Value,
    m4: Value,
    r: Value,
    r2: Value,
    r3: Value,
    r4: Value,
) -> Value:
    """The same as absorb on four blocks in turn, but no product waits for another."""
    return (h + m1) * r4 + m2 * r3 + m3 * r2 + m4 * r

"""What C must know of an Edwards curve, as little-endian encodings."""

from limbsmith.fields.edwards import EDWARDS_CURVES


def with_base_point(name: str) -> dict[str, bytes]:
    """`base` is x, t, y and z in extended coordinates."""
    curve = EDWARDS_CURVES[name]
    x, y = curve.base

    def encoded(*values: int) -> bytes:
        size = curve.field.byte_length
        return b"".join((value % curve.modulus).to_bytes(size, "little") for value in values)

    return {"a": encoded(curve.a), "d": encoded(curve.d), "base": encoded(x, x * y, y, 1)}

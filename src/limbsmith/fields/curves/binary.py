"""Curves y^2 + xy = x^3 + ax^2 + b over GF(2^m), and the constants that the library needs."""

from dataclasses import dataclass

from limbsmith.fields.binary import BinaryField, polynomial_of
from limbsmith.fields.curves.weierstrass import sec1_constants


@dataclass(frozen=True)
class BinaryCurve:
    """It has twice as many points as `order`, the prime order of `base`."""

    field: BinaryField
    order: int
    a: int
    b: int
    base: tuple[int, int]


BINARY_CURVES = {
    # FIPS 186-4
    "B-233": BinaryCurve(
        BinaryField(polynomial_of((233, 74, 0))),
        0x1000000000000000000000000000013E974E72F8A6922031D2603CFE0D7,
        1,
        0x066647EDE6C332C7F8C0923BB58213B333B20E9CE4281FE115F7D8F90AD,
        (
            0x0FAC9DFCBAC8313BB2139F1BB755FEF65BC391F8B36F8F8EB7371FD558B,
            0x1006A08A41903350678E58528BEBF8A0BEFF867A7CA36716F7E01F81052,
        ),
    ),
    # ANSI X9.62
    "c2tnb191v1": BinaryCurve(
        BinaryField(polynomial_of((191, 9, 0))),
        0x40000000000000000000000004A20E90C39067C893BBB9A5,
        0x2866537B676752636A68F56554E12640276B649EF7526267,
        0x2E45EF571F00786F67B0081B9495A3D95462F5DE0AA185EC,
        (
            0x36B3DAF8A23206F9C4F299D7B21A9C369137F2C84AE1AA0D,
            0x765BE73433B3F95E332932E70EA245CA2418EA0EF98018FB,
        ),
    ),
}


def constants(name: str) -> dict[str, bytes]:
    """Beside those of SEC 1, the bits of a coordinate that add up to its trace."""
    curve = BINARY_CURVES[name]
    size = curve.field.byte_length
    trace = curve.field.traces(0, curve.field.bits).to_bytes(size)
    return sec1_constants(curve.order, curve.base, size) | {"trace": trace}

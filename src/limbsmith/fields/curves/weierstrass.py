"""Curves y^2 = x^3 - 3x + b of prime order, and the constants that the library needs of them."""

from dataclasses import dataclass

from limbsmith.fields.catalogue import CATALOGUE


@dataclass(frozen=True)
class WeierstrassCurve:
    modulus: int
    order: int
    b: int
    base: tuple[int, int]

    @property
    def byte_length(self) -> int:
        return -(-self.modulus.bit_length() // 8)


def _named(name: str, b: int, x: int, y: int) -> tuple[str, WeierstrassCurve]:
    entry = next(entry for entry in CATALOGUE if name in entry.names)
    return name, WeierstrassCurve(entry.modulus, entry.order or 0, b, (x, y))


# SEC 2, sections 2.2.2 and 2.4.2.
WEIERSTRASS_CURVES = dict(
    (
        _named(
            "P-192",
            0x64210519E59C80E70FA7E9AB72243049FEB8DEECC146B9B1,
            0x188DA80EB03090F67CBF20EB43A18800F4FF0AFD82FF1012,
            0x07192B95FFC8DA78631011ED6B24CDD573F977A11E794811,
        ),
        _named(
            "P-256",
            0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
            0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
            0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
        ),
    )
)


def constants(name: str) -> dict[str, bytes]:
    """The library adds 3n, for the order n, to a scalar below n/2. It counts on the sum's having
    two bits more than an encoding."""
    curve = WEIERSTRASS_CURVES[name]
    size = curve.byte_length
    if (3 * curve.order).bit_length() != 8 * size + 2:
        raise ValueError(f"the order of {name} is too far below 2^{8 * size}")
    return sec1_constants(curve.order, curve.base, size)


def sec1_constants(order: int, base: tuple[int, int], size: int) -> dict[str, bytes]:
    """The order, big-endian, and the base point, uncompressed."""
    return {
        "order": order.to_bytes(size),
        "base": b"\4" + b"".join(each.to_bytes(size) for each in base),
    }

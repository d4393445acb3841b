"""Polynomial hashes, of which Poly1305 is one."""

from dataclasses import dataclass

from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField

_UNIT_BITS = 64


@dataclass(frozen=True)
class PolynomialHash:
    """Each block takes the sum h to (h + block + pad) r. A key r is as long as a block, and only
    its bits in `key_mask` count."""

    field: PrimeField
    block_bits: int
    key_mask: int

    @property
    def block_bytes(self) -> int:
        return self.block_bits // 8

    @property
    def pad(self) -> int:
        return 1 << self.block_bits

    def key_fields(self, word_bits: int) -> list[tuple[int, int]]:
        """For each word of a key, the lowest bit that counts, and the mask from there up."""
        fields = []
        for start in range(0, self.block_bits, word_bits):
            mask = self.key_mask >> start & ((1 << word_bits) - 1)
            shift = (mask & -mask).bit_length() - 1
            fields.append((start + shift, mask >> shift))
        return fields


_KEY_MASKS = {2**130 - 5: 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF}


def hash_over(field: PrimeField) -> PolynomialHash:
    """With the longest blocks of whole words, and keys clamped where a standard says so."""
    bits = (field.bits - 1) // _UNIT_BITS * _UNIT_BITS
    if not bits:
        raise InputError(f"a hash needs a prime above 2^{_UNIT_BITS}, which {field.brief} is not")
    return PolynomialHash(field, bits, _KEY_MASKS.get(field.modulus, (1 << bits) - 1))

#include <NTL/GF2X.h>

#include "chain.h"

static NTL::GF2XModulus trinomial()
{
    NTL::GF2X f;
    for (const long exponent : {191, 9, 0}) {
        NTL::SetCoeff(f, exponent);
    }
    return NTL::GF2XModulus(f);
}

int shim_chain(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t count)
{
    static const NTL::GF2XModulus modulus = trinomial();
    NTL::GF2X x = NTL::GF2XFromBytes(a, ELEMENT_BYTES);
    const NTL::GF2X y = NTL::GF2XFromBytes(b, ELEMENT_BYTES);
    for (size_t i = 0; i < count; i++) {
        NTL::MulMod(x, x, y, modulus);
    }
    NTL::BytesFromGF2X(r, x, ELEMENT_BYTES);
    return 1;
}

#include <openssl/bn.h>

#include "chain.h"

int shim_chain(uint8_t *r, const uint8_t *a, const uint8_t *b, size_t count)
{
    static const int exponents[] = {191, 9, 0, -1};
    BN_CTX *context = BN_CTX_new();
    BIGNUM *x = BN_lebin2bn(a, ELEMENT_BYTES, NULL);
    BIGNUM *y = BN_lebin2bn(b, ELEMENT_BYTES, NULL);
    int done = context != NULL && x != NULL && y != NULL;
    for (size_t i = 0; done && i < count; i++) {
        done = BN_GF2m_mod_mul_arr(x, x, y, exponents, context);
    }
    done = done && BN_bn2lebinpad(x, r, ELEMENT_BYTES) == ELEMENT_BYTES;
    BN_free(x);
    BN_free(y);
    BN_CTX_free(context);
    return done;
}

/* X448 (RFC 7748). */
#define CURVE(suffix) limbsmith_x448##suffix
#define BYTES ((size_t)56)
#define TOP_BIT 447
#define COFACTOR_BITS 2
#include "montgomery/curve.h"
#include "montgomery/single.h"

#include "any_secret.h"
#include "fe448_paths.h"

void limbsmith_x448_public(uint8_t pub[56], const uint8_t secret[56])
{
    static const uint8_t base[BYTES] = {5};
    (void)limbsmith_x448(pub, secret, base);
    limbsmith_declassify(pub, BYTES);
}

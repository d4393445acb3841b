/* Cases on one message of `items` bytes. These functions wipe only as deep as they
 * went, and a later message could hide what an earlier one had left. */
#include <limbsmith.h>

#include "cases.h"
#include "chacha20/chacha20poly1305.h"

static uint8_t out[SECRET_BYTES];
static const uint8_t *const nonce = secret + 32;
static const uint8_t *const tag = secret + 48;
static const uint8_t *const text = secret + 64;

/* The second piece takes only stream that the first has left. */
static void in_pieces(void)
{
    static limbsmith_aead s;
    limbsmith_aead_start(&s, nonce, secret);
    limbsmith_aead_update(&s, out, text, items + 1, 1);
    limbsmith_aead_update(&s, out, text, 14, 1);
}

/* clang-format off */
CASE(pieces, in_pieces())
CASE(mac, limbsmith_poly1305(out, text, items, secret))
CASE(verify, out[0] = (uint8_t)limbsmith_poly1305_verify(tag, text, items, secret))
CASE(seal, out[0] = (uint8_t)limbsmith_chacha20poly1305_encrypt(out + 32, out + 16, text, items, tag, 13, nonce, secret))
CASE(open, out[0] = (uint8_t)limbsmith_chacha20poly1305_decrypt(out + 32, text, items, tag, tag, 13, nonce, secret))
/* clang-format on */

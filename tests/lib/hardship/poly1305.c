#include "hardship.h"

/* RFC 8439, section 2.5.2. */
static const uint8_t KEY[] = "\x85\xd6\xbe\x78\x57\x55\x6d\x33\x7f\x44\x52\xfe\x42\xd5\x06\xa8"
                             "\x01\x03\x80\x8a\xfb\x0d\xb2\xfd\x4a\xbf\xf6\xaf\x41\x49\xf5\x1b";
static const uint8_t TEXT[] = "Cryptographic Forum Research Group";
static const uint8_t TAG[] = "\xa8\x06\x1d\xc1\x30\x51\x36\xc6\xc2\x2b\x8b\xaf\x0c\x01\x27\xa9";
#define TEXT_BYTES (sizeof TEXT - 1)

/* The text 3n times over: at once, and as a stream of single texts. */
EXERCISE(poly1305)
{
    const size_t len = 3 * n * TEXT_BYTES;
    uint8_t *key = memcpy(guarded(32, gap, at_end), KEY, 32);
    uint8_t *tag = guarded(16, gap, at_end);
    uint8_t *msg = guarded(len, gap, at_end);
    limbsmith_poly1305_state *state = guarded(sizeof *state, 0, at_end);

    limbsmith_poly1305_init(state, key);
    limbsmith_poly1305_update(state, NULL, 0);
    for (size_t at = 0; at < len; at += TEXT_BYTES) {
        limbsmith_poly1305_update(state, memcpy(msg + at, TEXT, TEXT_BYTES), TEXT_BYTES);
    }
    limbsmith_poly1305_final(state, tag);
    require(limbsmith_poly1305_verify(tag, msg, len, key) == LIMBSMITH_OK);
    require(limbsmith_poly1305_verify(tag, NULL, 0, key) == LIMBSMITH_ERROR_FORGERY);
    limbsmith_poly1305(tag, msg + len - TEXT_BYTES, TEXT_BYTES, key);
    require(memcmp(tag, TAG, 16) == 0);
}

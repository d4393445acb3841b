#include "harness.h"

/* The key, then a tag, then the message: all of them secret. */
static const uint8_t *const poly1305_tag = secret + 32;
static const uint8_t *const poly1305_msg = secret + 48;

/* They reach every kernel. The longest is first, so that a later call's wiping hides the least. */
static const size_t POLY1305_LENGTHS[] = {7003, 829, 49};
#define EACH_POLY1305_LENGTH(statement)                                                            \
    for (size_t i = 0; i < sizeof POLY1305_LENGTHS / sizeof POLY1305_LENGTHS[0]; i++) {            \
        const size_t len = POLY1305_LENGTHS[i];                                                    \
        statement;                                                                                 \
    }

static limbsmith_poly1305_state poly1305_state;

static void poly1305_stream(size_t first, size_t second)
{
    limbsmith_poly1305_init(&poly1305_state, secret);
    limbsmith_poly1305_update(&poly1305_state, poly1305_msg, first);
    limbsmith_poly1305_update(&poly1305_state, poly1305_msg + first, second);
}

/* clang-format off */
CASE(poly1305, EACH_POLY1305_LENGTH(limbsmith_poly1305(out, poly1305_msg, len, secret)))
CASE(poly1305_verify, STATUS(limbsmith_poly1305_verify(poly1305_tag, poly1305_msg, 700, secret)))
CASE(poly1305_init, limbsmith_poly1305_init(&poly1305_state, secret))
CASE(poly1305_update, poly1305_stream(17, 5003))
CASE(poly1305_final, poly1305_stream(17, 32); limbsmith_poly1305_final(&poly1305_state, out))
/* clang-format on */

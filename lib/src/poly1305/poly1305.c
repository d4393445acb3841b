/* Poly1305 (Bernstein, 2005; RFC 8439): at once, in padded pieces, and as a stream. */
#include "poly1305.h"

#include <string.h>

#include "absorb.h"
#include "bytes.h"
#include "limbsmith.h"
#include "secret.h"
#include "stack_marks.h"

#define TAG_BYTES ((size_t)LIMBSMITH_POLY1305_TAG_BYTES)
#define KEY_BYTES ((size_t)LIMBSMITH_POLY1305_KEY_BYTES)
/* Short pieces are gathered into so many bytes, and absorbed together. */
#define GATHERED (11 * POLY1305_BLOCK)

/* A stream's first word counts the bytes that wait in its buffer. They are absorbed only once there
 * are enough to repay the powers of the key. */
enum { SUM_AT = 8, KEY_AT = 32, BUFFER_AT = 128 };
#define CAPACITY ((size_t)LIMBSMITH_POLY1305_STATE_BYTES - BUFFER_AT)

/* tag = sum + s, modulo 2^128. */
static inline void finish(uint8_t *tag, const uint8_t *sum, const uint8_t *s)
{
    const uint64_t a = limbsmith_load64(sum);
    const uint64_t b = limbsmith_load64(s);
    const uint64_t carry = ((a & b) | ((a | b) & ~(a + b))) >> 63;
    const uint64_t high = limbsmith_load64(sum + 8) + limbsmith_load64(s + 8) + carry;
    limbsmith_store64(tag, a + b);
    limbsmith_store64(tag + 8, high);
}

/* From a sum, or from zero if that is NULL. */
LIMBSMITH_NOINLINE static uintptr_t tag_of(uint8_t *tag, const uint8_t *so_far, const uint8_t *msg,
                                           size_t len, const uint8_t *key)
{
    uint64_t words[POLY1305_SUM_BYTES / 8] = {0};
    uint8_t *const sum = (uint8_t *)words;
    if (so_far != NULL) {
        memcpy(sum, so_far, sizeof words);
    }
    const uintptr_t mark = limbsmith_poly1305_absorb(sum, key, msg, len);
    finish(tag, sum, key + TAG_BYTES);
    /* Often that is all there is to wipe. */
    ((volatile uint64_t *)words)[0] = 0;
    ((volatile uint64_t *)words)[1] = 0;
    ((volatile uint64_t *)words)[2] = 0;
    return mark;
}

void limbsmith_poly1305(uint8_t tag[16], const uint8_t *msg, size_t len, const uint8_t key[32])
{
    LIMBSMITH_POLY1305_WIPE(tag_of(tag, NULL, msg, len, key));
}

void limbsmith_poly1305_end(uint8_t tag[16], const uint8_t *sum, const uint8_t *msg, size_t len,
                            const uint8_t key[32])
{
    LIMBSMITH_POLY1305_WIPE(tag_of(tag, sum, msg, len, key));
}

int limbsmith_poly1305_verify(const uint8_t tag[16], const uint8_t *msg, size_t len,
                              const uint8_t key[32])
{
    uint8_t right[TAG_BYTES];
    const uintptr_t mark = tag_of(right, NULL, msg, len, key);
    int code = limbsmith_code_if_unequal(right, tag, TAG_BYTES, LIMBSMITH_ERROR_FORGERY);
    limbsmith_wipe(right, sizeof right);
    LIMBSMITH_POLY1305_WIPE(mark);
    limbsmith_declassify(&code, sizeof code);
    return code;
}

LIMBSMITH_NOINLINE uintptr_t limbsmith_poly1305_padded(uint8_t tag[16],
                                                       const limbsmith_piece *pieces, size_t count,
                                                       const uint8_t key[32])
{
    uint8_t sum[POLY1305_SUM_BYTES] = {0};
    uint8_t gathered[GATHERED];
    uintptr_t mark = limbsmith_stack_mark();
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = pieces[i].bytes;
        size_t len = pieces[i].len;
        if (len > GATHERED - used) {
            const size_t whole = len & ~(POLY1305_BLOCK - 1);
            mark = limbsmith_lower_mark(mark, limbsmith_poly1305_absorb(sum, key, gathered, used));
            mark = limbsmith_lower_mark(mark, limbsmith_poly1305_absorb(sum, key, bytes, whole));
            used = 0;
            bytes += whole;
            len -= whole;
        }
        if (len > 0) {
            const size_t padded = (len + POLY1305_BLOCK - 1) & ~(POLY1305_BLOCK - 1);
            memset(gathered + used + padded - POLY1305_BLOCK, 0, POLY1305_BLOCK);
            memcpy(gathered + used, bytes, len);
            used += padded;
        }
    }
    mark = limbsmith_lower_mark(mark, limbsmith_poly1305_absorb(sum, key, gathered, used));
    finish(tag, sum, key + TAG_BYTES);
    return mark;
}

void limbsmith_poly1305_init(limbsmith_poly1305_state *s, const uint8_t key[32])
{
    uint8_t *state = (uint8_t *)s->opaque;
    memmove(state + KEY_AT, key, KEY_BYTES);
    memset(state, 0, KEY_AT);
}

LIMBSMITH_NOINLINE static uintptr_t overflow(limbsmith_poly1305_state *s, const uint8_t *msg,
                                             size_t len)
{
    uint8_t *state = (uint8_t *)s->opaque;
    const size_t waiting = (size_t)s->opaque[0];
    uintptr_t mark = LIMBSMITH_NO_MARK;
    if (waiting > 0) {
        const size_t room = CAPACITY - waiting;
        memcpy(state + BUFFER_AT + waiting, msg, room);
        mark =
            limbsmith_poly1305_absorb(state + SUM_AT, state + KEY_AT, state + BUFFER_AT, CAPACITY);
        msg += room;
        len -= room;
    }
    const size_t whole = len < CAPACITY ? 0 : len & ~(POLY1305_BLOCK - 1);
    mark = limbsmith_lower_mark(
        mark, limbsmith_poly1305_absorb(state + SUM_AT, state + KEY_AT, msg, whole));
    memcpy(state + BUFFER_AT, msg + whole, len - whole);
    s->opaque[0] = len - whole;
    return mark;
}

void limbsmith_poly1305_update(limbsmith_poly1305_state *s, const uint8_t *msg, size_t len)
{
    const size_t waiting = (size_t)s->opaque[0];
    if (len >= CAPACITY - waiting) {
        LIMBSMITH_POLY1305_WIPE(overflow(s, msg, len));
    } else if (len > 0) {
        memcpy((uint8_t *)s->opaque + BUFFER_AT + waiting, msg, len);
        s->opaque[0] = waiting + len;
    }
}

void limbsmith_poly1305_final(limbsmith_poly1305_state *s, uint8_t tag[16])
{
    const uint8_t *state = (const uint8_t *)s->opaque;
    LIMBSMITH_POLY1305_WIPE(
        tag_of(tag, state + SUM_AT, state + BUFFER_AT, (size_t)s->opaque[0], state + KEY_AT));
    limbsmith_wipe(s, sizeof *s);
}

/* What the benchmark of Poly1305 calls. A shim defines the three functions below with its library's
 * public interface alone. Each returns nonzero on success, and sets its key up afresh. */
#ifndef LOOPS_H
#define LOOPS_H

#include <stddef.h>
#include <stdint.h>

enum { KEY_BYTES = 32, NONCE_BYTES = 12, TAG_BYTES = 16, AD_BYTES = 13 };

/* bench/poly1305.py has the same structure. */
struct job {
    const uint8_t *key, *nonce, *ad, *msg;
    uint8_t *ct, *tag;
    size_t len;
};

/* Untimed. All later jobs have this key. */
int shim_prepare(const uint8_t key[KEY_BYTES]);
static int mac(const struct job *job);
static int seal(const struct job *job);

#define LOOP(function)                                                                             \
    int shim_##function(const struct job *job, size_t times)                                       \
    {                                                                                              \
        int fine = 1;                                                                              \
        for (size_t i = 0; i < times; i++) {                                                       \
            fine &= function(job);                                                                 \
        }                                                                                          \
        return fine;                                                                               \
    }
/* NOLINTBEGIN(misc-definitions-in-headers): a shim is one file. */
LOOP(mac)
LOOP(seal)
/* NOLINTEND(misc-definitions-in-headers) */

#endif

/* One X25519 (RFC 7748), as soon as it can be had. */
#include <string.h>

#include "limbsmith.h"
#include "paths.h"
#include "secret.h"
#include "x25519/x25519.h"

/* Only a scalar path has `divide`, which takes and gives encodings. */
struct path {
    int exists;
    void (*exchange)(uint8_t *, const uint8_t *, const uint8_t *);
    void (*divide)(uint8_t *, const uint8_t *, const uint8_t *);
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;

/* Each level has its instance from one of the two kernels. */
#define LIMBSMITH_PATH "x25519/single_path.h"
#include "fe25519_paths.h"
#include "single25519_paths.h"

int limbsmith_x25519(uint8_t shared[32], const uint8_t secret[32], const uint8_t peer[32])
{
    /* Four lanes of 32-bit products do not make up for mulx with two carry chains. */
    const struct path *path;
    LIMBSMITH_CHOOSE_PATH(path, level != LIMBSMITH_LEVEL_AVX2 ||
                                    !limbsmith_may_run(LIMBSMITH_LEVEL_X86_ADX))
    path->exchange(shared, secret, peer);
    const int code = limbsmith_x25519_status(shared);
    path->wipe_stack();
    return code;
}

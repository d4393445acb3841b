/* One exchange on a Montgomery curve, as soon as it can be had. Include curve.h before this file,
 * and after it the generated lists of paths, among which a level may have only one instance. */
#include <string.h>

#include "limbsmith.h"
#include "montgomery/swaps.h"
#include "paths.h"
#include "secret.h"

/* Only a scalar path has `divide`, which takes and gives encodings. */
struct path {
    int exists;
    void (*exchange)(uint8_t *, const uint8_t *, const uint8_t *);
    void (*divide)(uint8_t *, const uint8_t *, const uint8_t *);
    void (*wipe_stack)(void);
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "montgomery/single_path.h"

int CURVE()(uint8_t shared[BYTES], const uint8_t secret[BYTES], const uint8_t peer[BYTES])
{
    const struct path *path;
    LIMBSMITH_CHOOSE_FOR_ONE_JOB(path, BYTES)
    path->exchange(shared, secret, peer);
    const int code = status_of(shared);
    path->wipe_stack();
    return code;
}

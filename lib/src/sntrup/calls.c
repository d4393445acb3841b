/* Around the work of each public call: the path, the source of randomness, failure, and wiping. */
#include "bytes.h"
#include "chacha20/chacha20.h"
#include "paths.h"
#include "random.h"
#include "sntrup.h"

struct path {
    int exists;
    sntrup_path functions;
};

LIMBSMITH_PATHS;
#define LIMBSMITH_PATH "sntrup/listed_path.h"
#include "rq761_paths.h"

static sntrup_path best_path(void)
{
    const struct path *path = NULL;
    LIMBSMITH_CHOOSE_AMONG(PATHS, path, limbsmith_can_run(level))
    return path->functions;
}

/* Request i is the stream for nonce i, from block 1 on. Whole samples fill ChaCha20's lanes. */
LIMBSMITH_NOINLINE int limbsmith_sntrup_draw(struct sntrup_source *source, sample *random, size_t n)
{
    uint8_t nonce[12] = {0};
    limbsmith_chacha20 stream;

    if (source->rng != NULL) {
        memset(random->at + n, 0, sizeof random->at - n);
        return source->rng(source->ctx, random->at, n);
    }
    if (source->requests == 0 && limbsmith_system_rng(NULL, source->seed, sizeof source->seed)) {
        return -1;
    }
    limbsmith_store64(nonce, source->requests++);
    memset(random->at, 0, sizeof random->at);
    limbsmith_chacha20_start(&stream, n == SAMPLE_BYTES ? sizeof random->at : n, nonce,
                             source->seed);
    limbsmith_chacha20_apply(&stream, random->at, random->at, UINT32_MAX);
    return 0;
}

#if LIMBSMITH_AVX512_COMPILES
#define UNOPTIMISED_KIB 224
#else
#define UNOPTIMISED_KIB 160
#endif
LIMBSMITH_STACK_WIPER(wipe_after_keys, LIMBSMITH_STACK_KIB(40, UNOPTIMISED_KIB))
LIMBSMITH_STACK_WIPER(wipe_after_one_message, LIMBSMITH_STACK_KIB(36, UNOPTIMISED_KIB))

int limbsmith_sntrup_keypairs(const struct sntrup_version *version, uint8_t *pks, uint8_t *sks,
                              size_t n, limbsmith_rng rng, void *ctx)
{
    if (n == 0) {
        return LIMBSMITH_OK;
    }
    struct sntrup_source source = {.rng = rng, .ctx = ctx};
    const int failed = limbsmith_sntrup_make_keys(version, best_path(), pks, sks, n, &source);
    limbsmith_zero(&source, sizeof source);
    wipe_after_keys();
    if (failed) {
        limbsmith_zero(pks, n * version->public_bytes);
        limbsmith_zero(sks, n * version->secret_bytes);
        return LIMBSMITH_ERROR_RANDOM;
    }
    limbsmith_declassify(pks, n * version->public_bytes);
    return LIMBSMITH_OK;
}

/* It is a call so that the sample's room is free again for the product. */
LIMBSMITH_NOINLINE static int draw_short(const struct sntrup_version *version, sntrup_path path,
                                         uint8_t r[SMALL_BYTES], limbsmith_rng rng, void *ctx)
{
    struct sntrup_source source = {.rng = rng, .ctx = ctx};
    sample random;
    if (limbsmith_sntrup_draw(&source, &random, SAMPLE_BYTES)) {
        return -1;
    }
    path->sample_short(r, &random, version->order);
    return 0;
}

int limbsmith_sntrup_encapsulate(const struct sntrup_version *version, uint8_t *ct, uint8_t *ss,
                                 const uint8_t *pk, limbsmith_rng rng, void *ctx)
{
    const sntrup_path path = best_path();
    uint8_t r[SMALL_BYTES];
    const int failed = draw_short(version, path, r, rng, ctx);
    if (failed) {
        limbsmith_zero(ct, version->ciphertext_bytes);
        limbsmith_zero(ss, SHARED_BYTES);
    } else {
        version->encapsulate(path, ct, ss, pk, r);
    }
    limbsmith_zero(r, sizeof r);
    wipe_after_one_message();
    limbsmith_declassify(ct, version->ciphertext_bytes);
    return failed ? LIMBSMITH_ERROR_RANDOM : LIMBSMITH_OK;
}

int limbsmith_sntrup_decapsulate(const struct sntrup_version *version, uint8_t *ss,
                                 const uint8_t *ct, const uint8_t *sk)
{
    int code = version->decapsulate(best_path(), ss, ct, sk);
    wipe_after_one_message();
    limbsmith_declassify(&code, sizeof code);
    return code;
}

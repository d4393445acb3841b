/* Streamlined NTRU Prime: what its two versions share.
 *
 * A secret key starts with f, 1/g modulo 3, and the public key g/(3f). The encryption of a short r
 * is h r rounded to multiples of 3. The versions differ in how they sort, encode and hash.
 */
#ifndef LIMBSMITH_SNTRUP_H
#define LIMBSMITH_SNTRUP_H

#include "limbsmith.h"
#include "path.h"

#define SHARED_BYTES ((size_t)32)
/* Where the parts of a secret key start. */
#define F_AT 0
#define V_AT SMALL_BYTES
#define PUBLIC_AT (2 * SMALL_BYTES)

typedef const struct sntrup_path *sntrup_path;

/* Encoding may overwrite the digits. Any bytes decode: to digits below 2^14 in a public key, and
 * below 2^11 in a ciphertext. */
struct sntrup_codec {
    void (*encode)(sntrup_path path, uint8_t *out, digits *d);
    void (*decode)(sntrup_path path, digits *d, const uint8_t *in);
};

/* Inputs are read before outputs are written, and the stack is left for the caller to wipe. */
struct sntrup_version {
    size_t public_bytes, secret_bytes, ciphertext_bytes;
    /* The random bytes that follow the public key in a secret key. */
    size_t rejection_bytes;
    /* For sample_short. */
    uint32_t order;
    struct sntrup_codec whole, rounded;
    /* Fills in the rest of n secret keys; or NULL. */
    void (*complete)(uint8_t *sks, size_t n);
    void (*encapsulate)(sntrup_path path, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                        const uint8_t r[SMALL_BYTES]);
    int (*decapsulate)(sntrup_path path, uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
};

/* The caller's function; or if that is NULL, ChaCha20 under a seed from the system. */
struct sntrup_source {
    limbsmith_rng rng;
    void *ctx;
    uint64_t requests;
    uint8_t seed[32];
};

/* One request for the first n bytes of `random`; it writes the rest too. Nonzero on failure. */
int limbsmith_sntrup_draw(struct sntrup_source *source, sample *random, size_t n);

/* n >= 1 key pairs. Nonzero if the source fails, and then the outputs are for the caller to wipe.
 */
int limbsmith_sntrup_make_keys(const struct sntrup_version *version, sntrup_path path, uint8_t *pks,
                               uint8_t *sks, size_t n, struct sntrup_source *source);

/* The encoding of h r, rounded. */
void limbsmith_sntrup_encrypt(const struct sntrup_version *version, sntrup_path path, uint8_t *out,
                              const uint8_t *pk, const uint8_t r[SMALL_BYTES]);

/* The r of such an encoding. Returns all ones if that is short, and otherwise 0. */
uint32_t limbsmith_sntrup_decrypt(const struct sntrup_version *version, sntrup_path path,
                                  uint8_t r[SMALL_BYTES], const uint8_t *in, const uint8_t *sk);

/* All ones if n >= 8 bytes are equal, and otherwise 0. It is fast, and may leave them on the stack.
 */
uint32_t limbsmith_sntrup_equal(const uint8_t *a, const uint8_t *b, size_t n);

/* Keeps n >= 8 bytes if the mask is all ones, and replaces them if it is 0. */
void limbsmith_sntrup_keep_if(uint8_t *bytes, const uint8_t *otherwise, size_t n, uint32_t mask);

/* The public calls, where a NULL `rng` stands for the system. These choose a path and wipe. */
int limbsmith_sntrup_keypairs(const struct sntrup_version *version, uint8_t *pks, uint8_t *sks,
                              size_t n, limbsmith_rng rng, void *ctx);
int limbsmith_sntrup_encapsulate(const struct sntrup_version *version, uint8_t *ct, uint8_t *ss,
                                 const uint8_t *pk, limbsmith_rng rng, void *ctx);
int limbsmith_sntrup_decapsulate(const struct sntrup_version *version, uint8_t *ss,
                                 const uint8_t *ct, const uint8_t *sk);

/* Defines the public functions of a version. */
#define SNTRUP_FUNCTIONS(name, version)                                                            \
    int limbsmith_##name##_keypair(uint8_t *pk, uint8_t *sk)                                       \
    {                                                                                              \
        return limbsmith_sntrup_keypairs(version, pk, sk, 1, NULL, NULL);                          \
    }                                                                                              \
    int limbsmith_##name##_keypair_with_rng(uint8_t *pk, uint8_t *sk, limbsmith_rng rng,           \
                                            void *ctx)                                             \
    {                                                                                              \
        return limbsmith_sntrup_keypairs(version, pk, sk, 1, rng, ctx);                            \
    }                                                                                              \
    int limbsmith_##name##_keypair_batch(uint8_t *pks, uint8_t *sks, size_t n)                     \
    {                                                                                              \
        return limbsmith_sntrup_keypairs(version, pks, sks, n, NULL, NULL);                        \
    }                                                                                              \
    int limbsmith_##name##_keypair_batch_with_rng(uint8_t *pks, uint8_t *sks, size_t n,            \
                                                  limbsmith_rng rng, void *ctx)                    \
    {                                                                                              \
        return limbsmith_sntrup_keypairs(version, pks, sks, n, rng, ctx);                          \
    }                                                                                              \
    int limbsmith_##name##_encapsulate(uint8_t *ct, uint8_t ss[32], const uint8_t *pk)             \
    {                                                                                              \
        return limbsmith_sntrup_encapsulate(version, ct, ss, pk, NULL, NULL);                      \
    }                                                                                              \
    int limbsmith_##name##_encapsulate_with_rng(uint8_t *ct, uint8_t ss[32], const uint8_t *pk,    \
                                                limbsmith_rng rng, void *ctx)                      \
    {                                                                                              \
        return limbsmith_sntrup_encapsulate(version, ct, ss, pk, rng, ctx);                        \
    }                                                                                              \
    int limbsmith_##name##_decapsulate(uint8_t ss[32], const uint8_t *ct, const uint8_t *sk)       \
    {                                                                                              \
        return limbsmith_sntrup_decapsulate(version, ss, ct, sk);                                  \
    }

#endif

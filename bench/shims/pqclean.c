/* Loops over sntrup761's calls, PQClean's AVX2 code and ours alike, on one source of randomness. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/random.h>

#define PUBLIC_BYTES 1158
#define SECRET_BYTES 1763
#define CIPHERTEXT_BYTES 1039
#define KEYS 32
#define PADDED 768

int PQCLEAN_SNTRUP761_AVX2_crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int PQCLEAN_SNTRUP761_AVX2_crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
int PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761(uint8_t *r, const uint8_t *a,
                                                     const uint8_t *b);

/* The benchmark fills the pool and the factors, and compares the results. */
uint8_t shim_pool[1 << 18];
_Alignas(64) int16_t shim_factor[PADDED], shim_small[PADDED];
int8_t shim_small_bytes[PADDED];
struct {
    _Alignas(64) int16_t product[PADDED];
    uint8_t pks[KEYS][PUBLIC_BYTES], sks[KEYS][SECRET_BYTES], ct[CIPHERTEXT_BYTES], ss[32];
} shim_results;

static size_t drawn;
static int from_the_system;

static int from_the_pool(void *ctx, uint8_t *out, size_t n)
{
    (void)ctx;
    drawn = drawn + n > sizeof shim_pool ? 0 : drawn;
    memcpy(out, shim_pool + drawn, n);
    drawn += n;
    return 0;
}

int PQCRYPTO_RUST_randombytes(uint8_t *out, size_t n)
{
    return from_the_system ? getrandom(out, n, 0) < 0 : from_the_pool(NULL, out, n);
}

typedef int rng(void *ctx, uint8_t *out, size_t n);

/* Each of these makes n calls, of our function or else, given NULL, of PQClean's. */
#define EACH_CALL(n) for (drawn = 0, from_the_system = 0; (n) > 0; (n)--)

void shim_keys(int (*ours)(uint8_t *, uint8_t *, rng *, void *), size_t n)
{
    EACH_CALL(n)
    {
        uint8_t *const pk = shim_results.pks[KEYS - n];
        uint8_t *const sk = shim_results.sks[KEYS - n];
        (void)(ours ? ours(pk, sk, from_the_pool, NULL)
                    : PQCLEAN_SNTRUP761_AVX2_crypto_kem_keypair(pk, sk));
    }
}

/* But ours makes all the keys in one call. */
void shim_batch(int (*ours)(uint8_t *, uint8_t *, size_t, rng *, void *), size_t n)
{
    shim_keys(NULL, ours ? 0 : n);
    if (ours) {
        (void)ours(shim_results.pks[KEYS - n], shim_results.sks[KEYS - n], n, from_the_pool, NULL);
    }
}

void shim_encapsulate(int (*ours)(uint8_t *, uint8_t *, const uint8_t *, rng *, void *), size_t n)
{
    const uint8_t *const pk = shim_results.pks[0];
    EACH_CALL(n)
    {
        (void)(ours ? ours(shim_results.ct, shim_results.ss, pk, from_the_pool, NULL)
                    : PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc(shim_results.ct, shim_results.ss, pk));
    }
}

void shim_encapsulate_plainly(int (*ours)(uint8_t *, uint8_t *, const uint8_t *), size_t n)
{
    EACH_CALL(n)
    {
        from_the_system = 1;
        (void)(ours ? ours : PQCLEAN_SNTRUP761_AVX2_crypto_kem_enc)(
            shim_results.ct, shim_results.ss, shim_results.pks[0]);
    }
}

void shim_decapsulate(int (*ours)(uint8_t *, const uint8_t *, const uint8_t *), size_t n)
{
    EACH_CALL(n)
    {
        (void)(ours ? ours : PQCLEAN_SNTRUP761_AVX2_crypto_kem_dec)(
            shim_results.ss, shim_results.ct, shim_results.sks[0]);
    }
}

void shim_multiply(void (*ours)(int16_t *, const int16_t *, const int16_t *), size_t n)
{
    EACH_CALL(n)
    {
        if (ours) {
            ours(shim_results.product, shim_factor, shim_small);
        } else {
            (void)PQCLEAN_SNTRUP761_AVX2_crypto_core_multsntrup761(
                (uint8_t *)shim_results.product, (const uint8_t *)shim_factor,
                (const uint8_t *)shim_small_bytes);
        }
    }
}

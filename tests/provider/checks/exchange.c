#include <openssl/async.h>
#include <openssl/provider.h>
#include <pthread.h>

#include "checks.h"

static EVP_PKEY_CTX *exchange(EVP_PKEY *a, EVP_PKEY *b, const char *properties)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, a, properties);
    OK(EVP_PKEY_derive_init(context));
    EXPECT(b == NULL || EVP_PKEY_derive_set_peer(context, b) > 0);
    return context;
}

/* Frees the context. */
static int derive(EVP_PKEY_CTX *context, uint8_t *shared, size_t room)
{
    const int done = EVP_PKEY_derive(context, shared, &room) > 0 && room == 32;
    EVP_PKEY_CTX_free(context);
    return done;
}

SHARED(exchange_agrees_whoever_made_the_keys)
{
    for (unsigned i = 0; i < 4; i++) {
        EVP_PKEY *own = generated("X25519", i & 1 ? tested : DEFAULT);
        EVP_PKEY *peer = generated("X25519", i & 2 ? tested : DEFAULT);
        EVP_PKEY_CTX *context = exchange(own, peer, tested);
        EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(context);
        uint8_t shared[3][40];
        OK(derive(exchange(peer, own, DEFAULT), shared[0], 32));
        EVP_PKEY_free(own);
        EVP_PKEY_free(peer);
        OK(derive(context, shared[1], 40));
        OK(derive(copy, shared[2], 32));
        SAME(shared[0], shared[1], 32);
        SAME(shared[0], shared[2], 32);
    }
}

SHARED(exchange_tells_its_size_and_refuses_what_it_must)
{
    static const uint8_t one[32] = {1};
    EVP_PKEY *own = generated("X25519", tested);
    EVP_PKEY *half = imported("X25519", data, NULL, 32);
    EVP_PKEY *small = imported("X25519", one, NULL, 32);
    uint8_t shared[32];
    OK(derive(exchange(own, half, tested), NULL, 0));
    REFUSED(derive(exchange(own, half, tested), shared, 31), "too small");
    REFUSED(derive(exchange(own, small, tested), shared, 32), "small order");
    REFUSED(derive(exchange(own, NULL, tested), shared, 32), "no key");
    REFUSED(derive(exchange(half, own, tested), shared, 32), "not a private key");
    EVP_PKEY_free(own);
    EVP_PKEY_free(half);
    EVP_PKEY_free(small);
}

static void *exchange_often(void *common)
{
    for (int i = 0; i < 20; i++) {
        EVP_PKEY *own = generated("X25519", tested);
        uint8_t shared[2][32];
        OK(derive(exchange(own, common, tested), shared[0], 32));
        OK(derive(exchange(common, own, tested), shared[1], 32));
        SAME(shared[0], shared[1], 32);
        EVP_PKEY_free(own);
    }
    return NULL;
}

SHARED(exchange_shares_a_key_between_threads)
{
    EVP_PKEY *common = generated("X25519", tested);
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++) {
        EXPECT(pthread_create(&threads[i], NULL, exchange_often, common) == 0);
    }
    for (size_t i = 0; i < 4; i++) {
        EXPECT(pthread_join(threads[i], NULL) == 0);
    }
    EVP_PKEY_free(common);
}

static void *use_the_curves(void *top)
{
    EVP_PKEY *key = generated("X25519", tested);
    EVP_PKEY *signer = generated("ED25519", tested);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    uint8_t out[64];
    size_t len = sizeof out;
    *(uintptr_t *)top = (uintptr_t)__builtin_frame_address(0);
    OK(derive(exchange(key, key, tested), out, 32));
    OK(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, tested, signer, NULL));
    OK(EVP_DigestSign(context, out, &len, data, 100));
    OK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, tested, signer, NULL));
    OK(EVP_DigestVerify(context, out, len, data, 100));
    EVP_MD_CTX_free(context);
    EVP_PKEY_free(key);
    EVP_PKEY_free(signer);
    return NULL;
}

/* A job has 32 KiB and no guard page. libssl's own frames take under 4 KiB of them. */
OWN(curves_fit_the_stack_of_a_job)
{
    static _Alignas(4096) uint8_t stack[1 << 20];
    pthread_attr_t attributes;
    pthread_t thread = pthread_self();
    uintptr_t top = 0;
    size_t untouched = 0;
    memset(stack, 0xa5, sizeof stack);
    EXPECT(pthread_attr_init(&attributes) == 0);
    EXPECT(pthread_attr_setstack(&attributes, stack, sizeof stack) == 0);
    EXPECT(pthread_create(&thread, &attributes, use_the_curves, &top) == 0);
    EXPECT(pthread_join(thread, NULL) == 0);
    EXPECT(pthread_attr_destroy(&attributes) == 0);
    while (stack[untouched] == 0xa5) {
        untouched++;
    }
    EXPECT(top - (uintptr_t)(stack + untouched) < (size_t)28 * 1024);
}

/* Alone in a context, ours has no generator to draw on. */
OWN(keys_need_the_generator_of_their_own_context)
{
    static const char *const types[] = {"X25519", "ED25519", "sntrup761"};
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    OSSL_PROVIDER *provider = OSSL_PROVIDER_load(library, "limbsmith");
    for (size_t i = 0; i < 3; i++) {
        EVP_PKEY *key = NULL;
        EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(library, types[i], NULL);
        OK(EVP_PKEY_keygen_init(maker));
        REFUSED(EVP_PKEY_generate(maker, &key), "random generator");
        EVP_PKEY_CTX_free(maker);
    }
    OK(OSSL_PROVIDER_unload(provider));
    OSSL_LIB_CTX_free(library);
}

static int decapsulate(EVP_PKEY *key, uint8_t *shared, size_t room, const uint8_t *in, size_t len)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, tested);
    const int done = EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
                     EVP_PKEY_decapsulate(context, shared, &room, in, len) > 0 && room == 32;
    EVP_PKEY_CTX_free(context);
    return done;
}

OWN(kem_works_with_keys_that_were_saved)
{
    EVP_PKEY *made = generated("sntrup761", tested);
    uint8_t raw[2000];
    uint8_t ciphertext[1039];
    uint8_t shared[2][32];
    size_t lens[] = {sizeof raw, sizeof raw};
    OK(EVP_PKEY_get_raw_public_key(made, raw, &lens[0]));
    EVP_PKEY *half = EVP_PKEY_new_raw_public_key_ex(NULL, "sntrup761", NULL, raw, 1158);
    OK(EVP_PKEY_get_raw_private_key(made, raw, &lens[1]));
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key_ex(NULL, "sntrup761", NULL, raw, 1763);
    raw[7] ^= 1;
    EVP_PKEY *damaged = imported("sntrup761", NULL, raw, 1763);
    EXPECT(lens[0] == 1158 && lens[1] == 1763);
    EXPECT(EVP_PKEY_eq(half, pair) == 1);
    OK(passes(EVP_PKEY_check, pair));
    REFUSED(passes(EVP_PKEY_check, damaged), "does not belong");

    EVP_PKEY_CTX *first = EVP_PKEY_CTX_new_from_pkey(NULL, half, NULL);
    OK(EVP_PKEY_encapsulate_init(first, NULL));
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_dup(first);
    EVP_PKEY_CTX_free(first);
    OK(EVP_PKEY_encapsulate(context, NULL, &lens[0], NULL, &lens[1]));
    EXPECT(lens[0] == 1039 && lens[1] == 32);
    for (size_t i = 0; i < 2; i++) {
        lens[i]--;
        REFUSED(EVP_PKEY_encapsulate(context, ciphertext, &lens[0], shared[0], &lens[1]),
                "too small");
        lens[i]++;
    }
    OK(EVP_PKEY_encapsulate(context, ciphertext, &lens[0], shared[0], &lens[1]));

    OK(decapsulate(pair, NULL, 0, ciphertext, 1039));
    REFUSED(decapsulate(pair, shared[1], 31, ciphertext, 1039), "too small");
    REFUSED(decapsulate(pair, shared[1], 32, ciphertext, 1038), "ciphertext length");
    REFUSED(decapsulate(half, shared[1], 32, ciphertext, 1039), "not a private key");
    OK(decapsulate(pair, shared[1], 32, ciphertext, 1039));
    SAME(shared[0], shared[1], 32);
    ciphertext[0] ^= 1;
    OK(decapsulate(pair, shared[1], 32, ciphertext, 1039));
    EXPECT(memcmp(shared[0], shared[1], 32) != 0);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(made);
    EVP_PKEY_free(half);
    EVP_PKEY_free(pair);
    EVP_PKEY_free(damaged);
}

static int decapsulate_in_job(void *key)
{
    uint8_t shared[32];
    return decapsulate(*(EVP_PKEY **)key, shared, 32, data, 1039);
}

OWN(kem_refuses_the_small_stack_of_a_job)
{
    EVP_PKEY *key = generated("sntrup761", tested);
    ASYNC_JOB *job = NULL;
    int done = 1;
    EXPECT(ASYNC_start_job(&job, NULL, &done, decapsulate_in_job, (void *)&key, sizeof(void *)) ==
           ASYNC_FINISH);
    REFUSED(done, "more stack");
    EVP_PKEY_free(key);
}

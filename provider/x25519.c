/* X25519: its keys, and the exchange. */
#include "hpke.h"
#include "operation.h"

#define BYTES LIMBSMITH_X25519_SHARED_BYTES

/* New keys are stored clamped, as the default provider's are. */
static int generate(struct key *key)
{
    if (limbsmith_x25519_keypair_with_rng(key->pub, key->secret, key_random, key->provider) != 0) {
        return 0;
    }
    key->secret[0] &= 248;
    key->secret[BYTES - 1] = (key->secret[BYTES - 1] & 127) | 64;
    return 1;
}

static int generate_from(struct key *key, const uint8_t *material, size_t len)
{
    if (!hpke_x25519_secret(key->provider, key->secret, material, len)) {
        return 0;
    }
    limbsmith_x25519_public(key->pub, key->secret);
    return 1;
}

static const struct key_type TYPE = {
    .name = "X25519",
    .public_bytes = LIMBSMITH_X25519_PUBLIC_BYTES,
    .private_bytes = LIMBSMITH_X25519_SECRET_BYTES,
    .stored_bytes = LIMBSMITH_X25519_SECRET_BYTES,
    .bits = 253,
    .output_bytes = BYTES,
    .keygen = X25519_KEYGEN,
    .generate = generate,
    .generate_from = generate_from,
    .public_of = limbsmith_x25519_public,
};

KEYMGMT(x25519_keymgmt, TYPE, share);

/* A public key will do until `derive`, as for the default provider. */
static int start(void *context, void *key, const OSSL_PARAM params[])
{
    struct operation *exchange = context;
    (void)params;
    return operation_take(exchange, &exchange->key, key, 0);
}

static int set_peer(void *context, void *key)
{
    struct operation *exchange = context;
    return operation_take(exchange, &exchange->peer, key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
}

static int derive(void *context, unsigned char *shared, size_t *len, size_t room)
{
    const struct operation *exchange = context;
    if (!operation_can_use(exchange, exchange->key, OSSL_KEYMGMT_SELECT_PRIVATE_KEY) ||
        !operation_can_use(exchange, exchange->peer, OSSL_KEYMGMT_SELECT_PUBLIC_KEY)) {
        return 0;
    }
    if (shared != NULL) {
        if (room < BYTES) {
            return FAIL(exchange->provider, BUFFER_TOO_SMALL);
        }
        trace(exchange->provider, X25519_DERIVE);
        if (limbsmith_x25519(shared, exchange->key->secret, exchange->peer->pub) != 0) {
            return FAIL(exchange->provider, SMALL_ORDER);
        }
    }
    *len = BYTES;
    return 1;
}

const OSSL_DISPATCH x25519_keyexch[] = {
    ENTRY(KEYEXCH_NEWCTX, keyexch_newctx, operation_new),
    ENTRY(KEYEXCH_DUPCTX, keyexch_dupctx, operation_dup),
    ENTRY(KEYEXCH_FREECTX, keyexch_freectx, operation_free),
    ENTRY(KEYEXCH_INIT, keyexch_init, start),
    ENTRY(KEYEXCH_SET_PEER, keyexch_set_peer, set_peer),
    ENTRY(KEYEXCH_DERIVE, keyexch_derive, derive),
    {0, NULL},
};

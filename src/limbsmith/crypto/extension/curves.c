/* Key exchange. A curve is a row of CURVES. */
#include "batches.h"
#include "keypairs.h"

typedef struct {
    keys keys;
    size_t compressed;
    const failure *failures;
    /* A curve has either these two, */
    void (*public_of_any)(uint8_t *, const uint8_t *);
    int (*exchange)(uint8_t *, const uint8_t *, const uint8_t *);
    /* or, if its keys are those of SEC 1, these. */
    int (*sec1_public)(uint8_t *, const uint8_t *);
    int (*sec1_exchange)(uint8_t *, const uint8_t *, const uint8_t *, size_t);
    /* It may lack these. */
    int (*exchange_batch)(uint8_t *, int *, const uint8_t *, const uint8_t *, size_t);
    void (*public_batch)(uint8_t *, const uint8_t *, size_t);
} curve;

static const failure MONTGOMERY_FAILURES[] = {
    {LIMBSMITH_ERROR_ZERO_RESULT,
     "the peer's key has small order: the shared secret would be zero"},
    {0},
};
static const failure EDWARDS_FAILURES[] = {
    {LIMBSMITH_ERROR_INVALID_POINT, "the peer's key is not the canonical encoding of a point"},
    {LIMBSMITH_ERROR_ZERO_RESULT,
     "the peer's key has small order: the shared point would be neutral"},
    {0},
};
static const failure SEC1_FAILURES[] = {
    {LIMBSMITH_ERROR_INVALID_POINT, "the peer's key is not a point of the curve, compressed or "
                                    "uncompressed, in its group of prime order"},
    {LIMBSMITH_ERROR_INVALID_SECRET, "the secret must be from 1 to the order of the curve less 1"},
    {0},
};

#define CLAMPED(id, ID, FAILURES)                                                                  \
    KEYS(id, ID), .failures = (FAILURES), .public_of_any = limbsmith_##id##_public,                \
        .exchange = limbsmith_##id
#define SEC1(id, ID)                                                                               \
    KEYS(id, ID), .failures = SEC1_FAILURES, .compressed = LIMBSMITH_##ID##_COMPRESSED_BYTES,      \
        .sec1_public = limbsmith_##id##_public, .sec1_exchange = limbsmith_##id
#define BATCH(id) .exchange_batch = limbsmith_##id##_batch
#define PUBLIC_BATCH(id) .public_batch = limbsmith_##id##_public_batch

static const curve CURVES[] = {
    {CLAMPED(x25519, X25519, MONTGOMERY_FAILURES), BATCH(x25519), PUBLIC_BATCH(x25519)},
    {CLAMPED(x448, X448, MONTGOMERY_FAILURES)},
    {CLAMPED(curve41417, CURVE41417, EDWARDS_FAILURES)},
    {SEC1(p256, P256), BATCH(p256)},
    {SEC1(p192, P192), BATCH(p192)},
    {SEC1(b233, B233)},
    {SEC1(c2tnb191v1, C2TNB191V1)},
};

static PyObject *public_key(PyObject *self, PARAMETERS)
{
    const curve *k = row_of(self);
    const signature s = {"public", {{"secret", .size = k->keys.secret}}, .outputs = {k->keys.pub}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil(&c);
    if (k->sec1_public != NULL) {
        return finish(&c, k->sec1_public(c.out[0], c.in[0].data), k->failures);
    }
    k->public_of_any(c.out[0], c.in[0].data);
    return finish(&c, LIMBSMITH_OK, NULL);
}

static PyObject *exchange(PyObject *self, PARAMETERS)
{
    const curve *k = row_of(self);
    const size_t peer = k->sec1_exchange != NULL ? ANY_SIZE : k->keys.pub;
    const signature s = {"exchange",
                         {{"secret", .size = k->keys.secret}, {"peer", .size = peer}},
                         .outputs = {k->keys.shared}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil(&c);
    const int code = k->sec1_exchange != NULL
                         ? k->sec1_exchange(c.out[0], c.in[0].data, c.in[1].data, c.in[1].size)
                         : k->exchange(c.out[0], c.in[0].data, c.in[1].data);
    return finish(&c, code, k->failures);
}

static int exchange_share(const void *row, const share *s)
{
    (void)((const curve *)row)->exchange_batch(s->out[0], s->status, s->in[0], s->in[1], s->n);
    return LIMBSMITH_OK;
}

static PyObject *exchange_batch(PyObject *self, PARAMETERS)
{
    const curve *k = row_of(self);
    const signature s = {"exchange_batch",
                         {{"secrets", k->keys.secret, "secret"}, {"peers", k->keys.pub, "peer"}},
                         {k->keys.shared},
                         "threads"};
    return run_batch(exchange_share, k, &s, ARGUMENTS);
}

static int public_share(const void *row, const share *s)
{
    ((const curve *)row)->public_batch(s->out[0], s->in[0], s->n);
    return LIMBSMITH_OK;
}

static PyObject *public_batch(PyObject *self, PARAMETERS)
{
    const curve *k = row_of(self);
    const signature s = {
        "public_batch", {{"secrets", k->keys.secret, "secret"}}, {k->keys.pub}, "threads"};
    return run_batch(public_share, k, &s, ARGUMENTS);
}

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("public", public_key, "secret",
             "The public key. Raises ValueError if the curve does not admit the secret."),
    FUNCTION("exchange", exchange, "secret, peer",
             "The shared secret: hash it before using it as a key.\n\n"
             "Raises ValueError if either key is invalid, or if the peer's has small order."),
    {0},
};
static PyMethodDef EXCHANGE_BATCHES[] = {
    FUNCTION("exchange_batch", exchange_batch, "secrets, peers, *, threads=1",
             "A list with the shared secret of each pair, or None where `exchange` refuses it.\n\n"
             "Each argument is an iterable of keys, or one buffer of keys end to end. No peer may\n"
             "be compressed."),
    {0},
};
static PyMethodDef PUBLIC_BATCHES[] = {
    FUNCTION("public_batch", public_batch, "secrets, *, threads=1",
             "A list of public keys, from an iterable of secrets or one buffer of them."),
    {0},
};

static int add_curve(PyObject *module, const curve *k)
{
    const constant compressed = {"COMPRESSED_BYTES", k->compressed};
    PyObject *added = add_keyed_primitive(module, &k->keys, FUNCTIONS, compressed);
    return added != NULL &&
           (k->exchange_batch == NULL || PyModule_AddFunctions(added, EXCHANGE_BATCHES) == 0) &&
           (k->public_batch == NULL || PyModule_AddFunctions(added, PUBLIC_BATCHES) == 0);
}

int add_curves(PyObject *module)
{
    for (size_t i = 0; i < sizeof CURVES / sizeof *CURVES; i++) {
        if (!add_curve(module, &CURVES[i])) {
            return 0;
        }
    }
    return 1;
}

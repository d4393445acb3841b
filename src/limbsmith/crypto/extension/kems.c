/* Key encapsulation. A scheme is a row of KEMS. */
#include "batches.h"
#include "keypairs.h"

typedef struct {
    keys keys;
    size_t ciphertext;
    int (*keypair_batch)(uint8_t *, uint8_t *, size_t);
    int (*encapsulate)(uint8_t *, uint8_t *, const uint8_t *);
    int (*encapsulate_with_rng)(uint8_t *, uint8_t *, const uint8_t *, limbsmith_rng, void *);
    int (*decapsulate)(uint8_t *, const uint8_t *, const uint8_t *);
} kem;

#define KEM(id, ID)                                                                                \
    {KEYS(id, ID),                                                                                 \
     LIMBSMITH_##ID##_CIPHERTEXT_BYTES,                                                            \
     limbsmith_##id##_keypair_batch,                                                               \
     limbsmith_##id##_encapsulate,                                                                 \
     limbsmith_##id##_encapsulate_with_rng,                                                        \
     limbsmith_##id##_decapsulate}

static const kem KEMS[] = {KEM(sntrup761, SNTRUP761), KEM(sntrup4591761, SNTRUP4591761)};

static int keypair_share(const void *row, const share *s)
{
    return ((const kem *)row)->keypair_batch(s->out[0], s->out[1], s->n);
}

static PyObject *keypair_batch(PyObject *self, PARAMETERS)
{
    const kem *k = row_of(self);
    const signature s = {"keypair_batch",
                         {{"n", COUNT, "the number of key pairs"}},
                         {k->keys.pub, k->keys.secret},
                         "threads"};
    return run_batch(keypair_share, k, &s, ARGUMENTS);
}

static PyObject *encapsulate(PyObject *self, PARAMETERS)
{
    const kem *k = row_of(self);
    const signature s = {"encapsulate",
                         {{"public", k->keys.pub, "the public key"}},
                         {k->ciphertext, k->keys.shared},
                         "rng"};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    const uint8_t *key = c.in[0].data;
    if (has_rng(&c)) {
        return finish(&c, k->encapsulate_with_rng(c.out[0], c.out[1], key, python_rng, &c), NULL);
    }
    release_gil(&c);
    return finish(&c, k->encapsulate(c.out[0], c.out[1], key), NULL);
}

static PyObject *decapsulate(PyObject *self, PARAMETERS)
{
    static const failure FAILURES[] = {
        {LIMBSMITH_ERROR_FORGERY, "the ciphertext was not made for this key"}, {0}};
    const kem *k = row_of(self);
    const signature s = {"decapsulate",
                         {{"ciphertext", k->ciphertext, "the ciphertext"},
                          {"secret", k->keys.secret, "the secret key"}},
                         .outputs = {k->keys.shared}};
    call c;
    if (!begin(&c, &s, ARGUMENTS)) {
        return NULL;
    }
    release_gil(&c);
    return finish(&c, k->decapsulate(c.out[0], c.in[0].data, c.in[1].data), FAILURES);
}

static PyMethodDef FUNCTIONS[] = {
    FUNCTION("keypair_batch", keypair_batch, "n, *, threads=1",
             "A list of n pairs (public, secret). They share their inversions, and so cost less."),
    FUNCTION("encapsulate", encapsulate, "public, *, rng=None",
             "(ciphertext, shared secret), from the operating system's randomness, or `rng(n)`."),
    FUNCTION("decapsulate", decapsulate, "ciphertext, secret",
             "The shared secret.\n\nFor a ciphertext that was not made for this key, sntrup761 "
             "gives an unrelated one,\nand sntrup4591761 raises ValueError."),
    {0},
};

int add_kems(PyObject *module)
{
    for (size_t i = 0; i < sizeof KEMS / sizeof *KEMS; i++) {
        const constant ciphertext = {"CIPHERTEXT_BYTES", KEMS[i].ciphertext};
        if (add_keyed_primitive(module, &KEMS[i].keys, FUNCTIONS, ciphertext) == NULL) {
            return 0;
        }
    }
    return 1;
}

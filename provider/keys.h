/* Keys, and OpenSSL's management of them. All our types are a public and a private string. */
#ifndef LIMBSMITH_PROVIDER_KEYS_H
#define LIMBSMITH_PROVIDER_KEYS_H

#include "errors.h"
#include "trace.h"

struct key;

struct key_type {
    const char *name;
    /* The stored secret is the private key, and then whatever `complete` adds. */
    size_t public_bytes, private_bytes, stored_bytes;
    int bits, output_bytes;
    /* A key that signs takes no digest. Any other is a TLS key share. */
    int signs;
    enum event keygen;
    /* Fills both halves. */
    int (*generate)(struct key *key);
    /* Optional: likewise, from input keying material. */
    int (*generate_from)(struct key *key, const uint8_t *material, size_t len);
    /* Optional: for a private key that came from outside. */
    void (*complete)(uint8_t *secret);
    void (*public_of)(uint8_t *pub, const uint8_t *secret);
    /* Optional: more checks of the selected halves, which are present. */
    int (*check)(const struct key *key, int selection);
};

struct key {
    struct provider *provider;
    const struct key_type *type;
    atomic_int references;
    /* In the secure heap, or NULL. A key that has it has a public half too. */
    uint8_t *secret;
    int has_public;
    uint8_t pub[];
};

struct key *key_new(struct provider *provider, const struct key_type *type);
/* Counts one more user, who must free it. NULL stays NULL. */
struct key *key_share(struct key *key);
int key_allocate_secret(struct key *key);
void key_drop_secret(struct key *key);
/* Fills up to two parameters, and ends the list. */
void key_as_params(const struct key *key, int selection, OSSL_PARAM params[3]);
/* A limbsmith_rng on OpenSSL's generator, with a provider as its context. It raises its error. */
int key_random(void *provider, uint8_t *out, size_t n);

OSSL_FUNC_keymgmt_free_fn key_free;
OSSL_FUNC_keymgmt_dup_fn key_dup;
OSSL_FUNC_keymgmt_has_fn key_has;
OSSL_FUNC_keymgmt_match_fn key_match;
OSSL_FUNC_keymgmt_validate_fn key_validate;

OSSL_FUNC_keymgmt_import_fn key_import;
OSSL_FUNC_keymgmt_export_fn key_export;
OSSL_FUNC_keymgmt_import_types_fn key_halves;
OSSL_FUNC_keymgmt_get_params_fn key_get;
OSSL_FUNC_keymgmt_set_params_fn key_set;
OSSL_FUNC_keymgmt_gettable_params_fn share_gettable, signer_gettable;
OSSL_FUNC_keymgmt_settable_params_fn share_settable, signer_settable;

void *generation_new(struct provider *provider, const struct key_type *type, int selection,
                     const OSSL_PARAM params[]);
const OSSL_PARAM *generation_params(const struct key_type *type);
OSSL_FUNC_keymgmt_gen_set_params_fn generation_set;
OSSL_FUNC_keymgmt_gen_fn generation_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn generation_free;

/* Defines the dispatch table for a type. `role` is `share` or `signer`. */
#define KEYMGMT(table, type, role)                                                                 \
    static void *new_key(void *provctx)                                                            \
    {                                                                                              \
        return key_new(provctx, &(type));                                                          \
    }                                                                                              \
    static void *new_generation(void *provctx, int selection, const OSSL_PARAM params[])           \
    {                                                                                              \
        return generation_new(provctx, &(type), selection, params);                                \
    }                                                                                              \
    static const OSSL_PARAM *generation_settable(void *genctx, void *provctx)                      \
    {                                                                                              \
        (void)genctx;                                                                              \
        (void)provctx;                                                                             \
        return generation_params(&(type));                                                         \
    }                                                                                              \
    const OSSL_DISPATCH table[] = {                                                                \
        ENTRY(KEYMGMT_NEW, keymgmt_new, new_key),                                                  \
        ENTRY(KEYMGMT_FREE, keymgmt_free, key_free),                                               \
        ENTRY(KEYMGMT_DUP, keymgmt_dup, key_dup),                                                  \
        ENTRY(KEYMGMT_HAS, keymgmt_has, key_has),                                                  \
        ENTRY(KEYMGMT_MATCH, keymgmt_match, key_match),                                            \
        ENTRY(KEYMGMT_VALIDATE, keymgmt_validate, key_validate),                                   \
        ENTRY(KEYMGMT_IMPORT, keymgmt_import, key_import),                                         \
        ENTRY(KEYMGMT_IMPORT_TYPES, keymgmt_import_types, key_halves),                             \
        ENTRY(KEYMGMT_EXPORT, keymgmt_export, key_export),                                         \
        ENTRY(KEYMGMT_EXPORT_TYPES, keymgmt_export_types, key_halves),                             \
        ENTRY(KEYMGMT_GET_PARAMS, keymgmt_get_params, key_get),                                    \
        ENTRY(KEYMGMT_GETTABLE_PARAMS, keymgmt_gettable_params, role##_gettable),                  \
        ENTRY(KEYMGMT_SET_PARAMS, keymgmt_set_params, key_set),                                    \
        ENTRY(KEYMGMT_SETTABLE_PARAMS, keymgmt_settable_params, role##_settable),                  \
        ENTRY(KEYMGMT_GEN_INIT, keymgmt_gen_init, new_generation),                                 \
        ENTRY(KEYMGMT_GEN_SET_PARAMS, keymgmt_gen_set_params, generation_set),                     \
        ENTRY(KEYMGMT_GEN_SETTABLE_PARAMS, keymgmt_gen_settable_params, generation_settable),      \
        ENTRY(KEYMGMT_GEN, keymgmt_gen, generation_run),                                           \
        ENTRY(KEYMGMT_GEN_CLEANUP, keymgmt_gen_cleanup, generation_free),                          \
        {0, NULL},                                                                                 \
    }

#endif

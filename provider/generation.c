/* Making keys. */
#include <openssl/rand.h>

#include "keys.h"

/* OpenSSL 3.2 added it, for HPKE. */
#define KEYING_MATERIAL "dhkem-ikm"

struct generation {
    struct provider *provider;
    const struct key_type *type;
    int selection;
    void *material;
    size_t material_bytes;
};

int key_random(void *provider, uint8_t *out, size_t n)
{
    const struct provider *from = provider;
    return !(RAND_priv_bytes_ex(from->library, out, n, 0) > 0 || FAIL(from, NO_RANDOMNESS));
}

void generation_free(void *genctx)
{
    struct generation *generation = genctx;
    if (generation != NULL) {
        OPENSSL_clear_free(generation->material, generation->material_bytes);
        OPENSSL_free(generation);
    }
}

void *generation_new(struct provider *provider, const struct key_type *type, int selection,
                     const OSSL_PARAM params[])
{
    struct generation *generation = provider_allocate(provider, sizeof *generation);
    if (generation == NULL) {
        return NULL;
    }
    *generation = (struct generation){.provider = provider, .type = type, .selection = selection};
    if (!generation_set(generation, params)) {
        generation_free(generation);
        return NULL;
    }
    return generation;
}

const OSSL_PARAM *generation_params(const struct key_type *type)
{
    static const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(KEYING_MATERIAL, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, NULL, 0),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    return type->generate_from != NULL ? params : params + 1;
}

static int is_own_group(const struct key_type *type, const OSSL_PARAM *p)
{
    const size_t len = strlen(type->name);
    const char *group = NULL;
    if (type->signs || !OSSL_PARAM_get_utf8_string_ptr(p, &group) || group == NULL ||
        p->data_size < len) {
        return 0;
    }
    for (size_t i = 0; i < len; i++) {
        const int is_letter = type->name[i] > '9';
        if (group[i] != type->name[i] && !(is_letter && (group[i] ^ type->name[i]) == 'a' - 'A')) {
            return 0;
        }
    }
    return p->data_size == len || group[len] == '\0';
}

/* Empty material is none. */
static int set_material(struct generation *generation, const OSSL_PARAM *p)
{
    OPENSSL_clear_free(generation->material, generation->material_bytes);
    generation->material = NULL;
    generation->material_bytes = 0;
    return p->data_size == 0 ||
           (generation->type->generate_from != NULL &&
            OSSL_PARAM_get_octet_string(p, &generation->material, 0, &generation->material_bytes));
}

int generation_set(void *genctx, const OSSL_PARAM params[])
{
    struct generation *generation = genctx;
    for (const OSSL_PARAM *p = params; is_param(p); p++) {
        if ((is_named(p, OSSL_PKEY_PARAM_GROUP_NAME) && !is_own_group(generation->type, p)) ||
            (is_named(p, KEYING_MATERIAL) && !set_material(generation, p))) {
            return FAIL_ON(generation->provider, BAD_PARAMETER, p->key);
        }
    }
    return 1;
}

void *generation_run(void *genctx, OSSL_CALLBACK *cb, void *cbarg)
{
    const struct generation *generation = genctx;
    const struct key_type *type = generation->type;
    struct key *key = key_new(generation->provider, type);
    (void)cb;
    (void)cbarg;
    /* TLS asks for parameters alone, and then sets the peer's share in the empty key. */
    if (key == NULL || !(generation->selection & OSSL_KEYMGMT_SELECT_KEYPAIR)) {
        return key;
    }
    key->has_public =
        key_allocate_secret(key) &&
        (generation->material != NULL
             ? type->generate_from(key, generation->material, generation->material_bytes)
             : type->generate(key));
    if (!key->has_public) {
        key_free(key);
        return NULL;
    }
    trace(key->provider, type->keygen);
    return key;
}

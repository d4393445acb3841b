/* Usage: checks NAME PROPERTIES, with a configuration that loads the provider. */
#include <stdio.h>
#include <stdlib.h>

#include "checks.h"

const char *tested;
uint8_t data[DATA_BYTES];

static struct {
    const char *name;
    void (*run)(void);
} checks[64];
static size_t count;

void offer(const char *name, void (*check)(void))
{
    EXPECT(count < sizeof checks / sizeof checks[0]);
    checks[count].name = name;
    checks[count++].run = check;
}

void expect(int holds, const char *file, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed\n", file, line);
        ERR_print_errors_fp(stderr);
        _Exit(1);
    }
}

int raised(const char *reason)
{
    int found = strcmp(tested, OURS) != 0;
    for (unsigned long code = ERR_get_error(); code != 0; code = ERR_get_error()) {
        const char *text = ERR_reason_error_string(code);
        found |= text != NULL && strstr(text, reason) != NULL;
    }
    return found;
}

EVP_PKEY *generated(const char *type, const char *properties)
{
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, type, properties);
    OK(EVP_PKEY_keygen_init(maker));
    OK(EVP_PKEY_generate(maker, &key));
    EVP_PKEY_CTX_free(maker);
    return key;
}

EVP_PKEY *imported(const char *type, const uint8_t *pub, const uint8_t *secret, size_t bytes)
{
    EVP_PKEY *key = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_END, OSSL_PARAM_END, OSSL_PARAM_END};
    OSSL_PARAM *next = params;
    if (pub != NULL) {
        *next++ = OSSL_PARAM_construct_octet_string("pub", (void *)pub, bytes);
    }
    if (secret != NULL) {
        *next = OSSL_PARAM_construct_octet_string("priv", (void *)secret, bytes);
    }
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, type, tested);
    OK(EVP_PKEY_fromdata_init(maker));
    const int done = EVP_PKEY_fromdata(maker, &key, EVP_PKEY_KEYPAIR, params);
    EVP_PKEY_CTX_free(maker);
    if (done <= 0) {
        EVP_PKEY_free(key);
        return NULL;
    }
    return key;
}

int passes(int (*check)(EVP_PKEY_CTX *), EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, tested);
    const int result = check(context);
    EVP_PKEY_CTX_free(context);
    return result;
}

int main(int argc, char **argv)
{
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof data; i++) {
        state = (state * 1664525) + 1013904223;
        data[i] = (uint8_t)(state >> 24);
    }
    for (size_t i = 0; argc == 3 && i < count; i++) {
        if (strcmp(checks[i].name, argv[1]) == 0) {
            tested = argv[2];
            checks[i].run();
            EXPECT(ERR_peek_error() == 0);
            return 0;
        }
    }
    return 2;
}

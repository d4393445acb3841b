/* Checks of the provider through OpenSSL's EVP calls. Each is a run of the program. */
#ifndef CHECKS_H
#define CHECKS_H

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdint.h>
#include <string.h>

#define DEFAULT "provider=default"
#define OURS "provider=limbsmith"

/* The properties of the provider under test. */
extern const char *tested;
/* Seeded bytes, for keys and messages. */
#define DATA_BYTES 20000
extern uint8_t data[DATA_BYTES];

void offer(const char *name, void (*check)(void));
void expect(int holds, const char *file, int line);
/* Whether the queue has an error with this text. Empties it. */
int raised(const char *reason);
EVP_PKEY *generated(const char *type, const char *properties);
/* Either half may be NULL. */
EVP_PKEY *imported(const char *type, const uint8_t *pub, const uint8_t *secret, size_t bytes);
/* What a check such as EVP_PKEY_pairwise_check says. */
int passes(int (*check)(EVP_PKEY_CTX *), EVP_PKEY *key);

/* What the manual pages ask. It is run on the default provider too, which shows that they do. */
#define SHARED(name)                                                                               \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void offer_##name(void)                                    \
    {                                                                                              \
        offer(#name, name);                                                                        \
    }                                                                                              \
    static void name(void)
/* What only ours offers, or refuses. */
#define OWN(name) SHARED(name)

#define EXPECT(condition) expect(condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) > 0)
#define SAME(a, b, bytes) EXPECT(memcmp(a, b, bytes) == 0)
/* The reason is the one that ours gives. */
#define REFUSED(call, reason) (EXPECT((call) <= 0), EXPECT(raised(reason)))

#endif

/* For OpenSSL and AWS-LC alike: they share this interface, and it is the shortest way into each. */
#include "nist.h"

/* The curves whose secrets have 24 bytes, and more: c2tnb191v1 and B-233, or P-192 and P-256. */
#ifdef BINARY_CURVES
#define NID_OF_24 688
#define NID_OF_MORE 727
#else
#define NID_OF_24 409
#define NID_OF_MORE 415
#endif

typedef struct ec_key_st EC_KEY;
typedef struct ec_group_st EC_GROUP;
typedef struct ec_point_st EC_POINT;
typedef struct bignum_st BIGNUM;

BIGNUM *BN_bin2bn(const uint8_t *in, size_t length, BIGNUM *reused);
void BN_free(BIGNUM *number);
EC_KEY *EC_KEY_new_by_curve_name(int nid);
int EC_KEY_set_private_key(EC_KEY *key, const BIGNUM *secret);
const EC_GROUP *EC_KEY_get0_group(const EC_KEY *key);
EC_POINT *EC_POINT_new(const EC_GROUP *group);
int EC_POINT_oct2point(const EC_GROUP *group, EC_POINT *point, const uint8_t *in, size_t length,
                       void *scratch);
int ECDH_compute_key(void *out, size_t length, const EC_POINT *peer, const EC_KEY *key, void *kdf);

static EC_KEY *keys[BATCH];
static EC_POINT *point;
static size_t size;

int shim_prepare(size_t bytes, const uint8_t *secrets, const uint8_t *peers)
{
    int fine = 1;
    (void)peers;
    size = bytes;
    for (size_t i = 0; fine && i < BATCH; i++) {
        BIGNUM *secret = BN_bin2bn(secrets + (i * bytes), bytes, NULL);
        keys[i] = EC_KEY_new_by_curve_name(bytes == 24 ? NID_OF_24 : NID_OF_MORE);
        fine = keys[i] != NULL && EC_KEY_set_private_key(keys[i], secret) == 1;
        BN_free(secret);
    }
    point = fine ? EC_POINT_new(EC_KEY_get0_group(keys[0])) : NULL;
    return point != NULL;
}

int shim_ecdh(uint8_t *shared, const uint8_t *peers)
{
    const size_t length = 1 + (2 * size);
    int fine = 1;
    for (size_t i = 0; fine && i < BATCH; i++) {
        const EC_GROUP *group = EC_KEY_get0_group(keys[i]);
        fine = EC_POINT_oct2point(group, point, peers + (i * length), length, NULL) == 1 &&
               ECDH_compute_key(shared + (i * size), size, point, keys[i], NULL) > 0;
    }
    return fine;
}

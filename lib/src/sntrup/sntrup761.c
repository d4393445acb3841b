/* sntrup761: its hashing, and implicit rejection. H_b(s) is the first half of SHA-512(b || s). */
#include <string.h>

#include "secret.h"
#include "sha512/sha512.h"
#include "sntrup.h"

#define PUBLIC_BYTES ((size_t)LIMBSMITH_SNTRUP761_PUBLIC_BYTES)
#define SECRET_BYTES ((size_t)LIMBSMITH_SNTRUP761_SECRET_BYTES)
#define CIPHERTEXT_BYTES ((size_t)LIMBSMITH_SNTRUP761_CIPHERTEXT_BYTES)
#define HASH_BYTES ((size_t)32)
#define ROUNDED_BYTES (CIPHERTEXT_BYTES - HASH_BYTES)
#define RHO_AT (PUBLIC_AT + PUBLIC_BYTES)
#define CACHE_AT (RHO_AT + SMALL_BYTES)

enum { REJECTED, ACCEPTED, CONFIRMATION, INPUT, KEY };

/* Room for a prefix, n bytes and the padding. */
#define ROOM(n) LIMBSMITH_SHA512_PADDED(1 + (n))
/* The session's message is a prefix, the hash of an input, and the ciphertext. */
#define SESSION_BYTES (HASH_BYTES + CIPHERTEXT_BYTES)
#define CIPHERTEXT_AT (1 + HASH_BYTES)

static const struct sntrup_version VERSION;

static void begin(limbsmith_sha512_job *job, uint8_t *room, uint8_t prefix, const uint8_t *bytes,
                  size_t n)
{
    room[0] = prefix;
    memcpy(room + 1, bytes, n);
    limbsmith_sha512_begin(job, room, 1 + n);
}

static void end(limbsmith_sha512_job *job, uint8_t hash[HASH_BYTES])
{
    uint8_t digest[LIMBSMITH_SHA512_BYTES];
    limbsmith_sha512_end(job, digest);
    memcpy(hash, digest, HASH_BYTES);
}

static void confirm(uint8_t *out, const uint8_t *input_hash, const uint8_t *key_hash)
{
    uint8_t room[ROOM(2 * HASH_BYTES)];
    limbsmith_sha512_job job;
    room[0] = CONFIRMATION;
    memcpy(room + 1, input_hash, HASH_BYTES);
    memcpy(room + 1 + HASH_BYTES, key_hash, HASH_BYTES);
    limbsmith_sha512_begin(&job, room, 1 + (2 * HASH_BYTES));
    end(&job, out);
}

/* Appends the hash of its public key to each secret key, two at a time. */
static void complete(uint8_t *sks, size_t n)
{
    uint8_t rooms[2][ROOM(PUBLIC_BYTES)];
    limbsmith_sha512_job jobs[2];
    for (size_t first = 0; first < n; first += 2) {
        const size_t last = first + 1 < n;
        uint8_t *const sk = sks + (first * SECRET_BYTES);
        for (size_t i = 0; i <= last; i++) {
            begin(&jobs[i], rooms[i], KEY, sk + (i * SECRET_BYTES) + PUBLIC_AT, PUBLIC_BYTES);
        }
        limbsmith_sha512_advance(&jobs[0], &jobs[last], sizeof rooms[0]);
        for (size_t i = 0; i <= last; i++) {
            end(&jobs[i], sk + (i * SECRET_BYTES) + CACHE_AT);
        }
    }
}

/* The confirmation needs the hash of the key, but comes only in the session's last block. So the
 * key's ten blocks go beside the two of r and the first eight of the session. */
LIMBSMITH_NOINLINE static void hash_session(uint8_t *ss, uint8_t *session_room, const uint8_t *pk,
                                            const uint8_t *r)
{
    uint8_t key_room[ROOM(PUBLIC_BYTES)];
    uint8_t input_room[ROOM(SMALL_BYTES)];
    uint8_t key_hash[HASH_BYTES];
    limbsmith_sha512_job key;
    limbsmith_sha512_job other;
    _Static_assert(sizeof key_room - sizeof input_room <= CIPHERTEXT_AT + ROUNDED_BYTES,
                   "the confirmation is not yet needed");

    begin(&key, key_room, KEY, pk, PUBLIC_BYTES);
    begin(&other, input_room, INPUT, r, SMALL_BYTES);
    limbsmith_sha512_advance(&key, &other, sizeof input_room);
    session_room[0] = ACCEPTED;
    end(&other, session_room + 1);
    limbsmith_sha512_begin(&other, session_room, 1 + SESSION_BYTES);
    limbsmith_sha512_advance(&key, &other, sizeof key_room - sizeof input_room);
    end(&key, key_hash);
    confirm(session_room + CIPHERTEXT_AT + ROUNDED_BYTES, session_room + 1, key_hash);
    end(&other, ss);
}

static void encapsulate(sntrup_path path, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                        const uint8_t r[SMALL_BYTES])
{
    uint8_t room[ROOM(SESSION_BYTES)];
    limbsmith_sntrup_encrypt(&VERSION, path, room + CIPHERTEXT_AT, pk, r);
    hash_session(ss, room, pk, r);
    memcpy(ct, room + CIPHERTEXT_AT, CIPHERTEXT_BYTES);
}

/* Unless the mask is set, r becomes WEIGHT ones and then zeros. */
static void make_short(uint8_t r[SMALL_BYTES], uint32_t is_short)
{
    uint8_t fixed[SMALL_BYTES];
    _Static_assert(WEIGHT % 4 == 2, "where the ones end");
    _Static_assert(P % 4 == 1, "where the zeros end");
    memset(fixed, 0x55, sizeof fixed);
    memset(fixed, 0xaa, WEIGHT / 4);
    fixed[WEIGHT / 4] = 0x5a;
    fixed[SMALL_BYTES - 1] = 0x01;
    limbsmith_sntrup_keep_if(r, fixed, SMALL_BYTES, is_short);
}

static int decapsulate(sntrup_path path, uint8_t *ss, const uint8_t *ct, const uint8_t *sk)
{
    uint8_t room[ROOM(SESSION_BYTES)];
    uint8_t *const again = room + CIPHERTEXT_AT;
    uint8_t r[SMALL_BYTES];
    uint8_t input_rooms[2][ROOM(SMALL_BYTES)];
    uint8_t rho_hash[HASH_BYTES];
    limbsmith_sha512_job job;
    limbsmith_sha512_job rho;

    make_short(r, limbsmith_sntrup_decrypt(&VERSION, path, r, ct, sk));
    limbsmith_sntrup_encrypt(&VERSION, path, again, sk + PUBLIC_AT, r);
    begin(&job, input_rooms[0], INPUT, r, SMALL_BYTES);
    begin(&rho, input_rooms[1], INPUT, sk + RHO_AT, SMALL_BYTES);
    limbsmith_sha512_advance(&job, &rho, sizeof input_rooms[0]);
    end(&job, room + 1);
    end(&rho, rho_hash);
    confirm(again + ROUNDED_BYTES, room + 1, sk + CACHE_AT);

    const uint32_t accepted = limbsmith_sntrup_equal(again, ct, CIPHERTEXT_BYTES);
    room[0] = (uint8_t)((ACCEPTED & accepted) | (REJECTED & ~accepted));
    limbsmith_sntrup_keep_if(room + 1, rho_hash, HASH_BYTES, accepted);
    memcpy(again, ct, CIPHERTEXT_BYTES);
    limbsmith_sha512_begin(&job, room, 1 + SESSION_BYTES);
    end(&job, ss);
    return LIMBSMITH_OK;
}

static void encode_whole(sntrup_path path, uint8_t *out, digits *d)
{
    path->encode(out, d, &limbsmith_sntrup_whole);
}

static void decode_whole(sntrup_path path, digits *d, const uint8_t *in)
{
    path->decode(d, in, &limbsmith_sntrup_whole);
}

static void encode_rounded(sntrup_path path, uint8_t *out, digits *d)
{
    path->encode(out, d, &limbsmith_sntrup_rounded);
}

static void decode_rounded(sntrup_path path, digits *d, const uint8_t *in)
{
    path->decode(d, in, &limbsmith_sntrup_rounded);
}

static const struct sntrup_version VERSION = {
    .public_bytes = PUBLIC_BYTES,
    .secret_bytes = SECRET_BYTES,
    .ciphertext_bytes = CIPHERTEXT_BYTES,
    .rejection_bytes = SMALL_BYTES,
    .order = 0,
    .whole = {encode_whole, decode_whole},
    .rounded = {encode_rounded, decode_rounded},
    .complete = complete,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

SNTRUP_FUNCTIONS(sntrup761, &VERSION)

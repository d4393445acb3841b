/* Calls the library in hard conditions. Each mode exits with 0 if every answer is right.
 *
 *     hardship buffers | stack | threads
 */
#include <limbsmith.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define BYTES ((size_t)32)
#define THREADS 16

/* RFC 7748, section 6.1: Alice's keys, Bob's public key, and their shared secret. */
static const uint8_t SECRET[] = "\x77\x07\x6d\x0a\x73\x18\xa5\x7d\x3c\x16\xc1\x72\x51\xb2\x66\x45"
                                "\xdf\x4c\x2f\x87\xeb\xc0\x99\x2a\xb1\x77\xfb\xa5\x1d\xb9\x2c\x2a";
static const uint8_t PUBLIC[] = "\x85\x20\xf0\x09\x89\x30\xa7\x54\x74\x8b\x7d\xdc\xb4\x3e\xf7\x5a"
                                "\x0d\xbf\x3a\x0d\x26\x38\x1a\xf4\xeb\xa4\xa9\x8e\xaa\x9b\x4e\x6a";
static const uint8_t PEER[] = "\xde\x9e\xdb\x7d\x7b\x7d\xc1\xb4\xd3\x5b\x61\xc2\xec\xe4\x35\x37"
                              "\x3f\x83\x43\xc8\x5b\x78\x67\x4d\xad\xfc\x7e\x14\x6f\x88\x2b\x4f";
static const uint8_t SHARED[] = "\x4a\x5d\x9d\x5b\xa4\xce\x2d\xe1\x72\x8e\x3b\xf4\x80\x35\x0f\x25"
                                "\xe0\x7e\x21\xc9\x47\xd1\x9e\x33\x76\xf0\x9b\x3c\x1e\x16\x17\x42";

static void require(int condition)
{
    if (!condition) {
        abort();
    }
}

/* n bytes between two pages that fault: `gap` bytes from the one before, or from the one after. */
static void *guarded(size_t n, size_t gap, int at_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t inner = (n + gap + page - 1) / page * page;
    uint8_t *base = mmap(NULL, inner + (2 * page), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(base != MAP_FAILED && mprotect(base + page, inner, PROT_READ | PROT_WRITE) == 0);
    return base + page + (at_end ? inner - n - gap : gap);
}

static void require_all(const uint8_t *packed, size_t n, const uint8_t *expected)
{
    for (size_t i = 0; i < n; i++) {
        require(memcmp(packed + (i * BYTES), expected, BYTES) == 0);
    }
}

static void exercise(size_t n, size_t gap, int at_end)
{
    uint8_t *secrets = guarded(n * BYTES, gap, at_end);
    uint8_t *peers = guarded(n * BYTES, gap, at_end);
    uint8_t *out = guarded(n * BYTES, gap, at_end);
    int *status = guarded(n * sizeof(int), 0, at_end);
    const size_t last = (n - 1) * BYTES;

    for (size_t at = 0; at <= last; at += BYTES) {
        memcpy(secrets + at, SECRET, BYTES);
        memcpy(peers + at, PEER, BYTES);
    }
    require(limbsmith_x25519_batch(out, status, secrets, peers, n) == LIMBSMITH_OK);
    require_all(out, n, SHARED);
    limbsmith_x25519_public_batch(out, secrets, n);
    require_all(out, n, PUBLIC);
    require(limbsmith_x25519(out + last, secrets + last, peers + last) == LIMBSMITH_OK);
    require_all(out + last, 1, SHARED);
    require(limbsmith_x25519_keypair(peers + last, secrets + last) == LIMBSMITH_OK);
    limbsmith_x25519_public(out + last, secrets + last);
    require_all(out + last, 1, peers + last);
}

static pthread_barrier_t start;

static void *in_thread(void *count)
{
    (void)pthread_barrier_wait(&start);
    exercise(*(const size_t *)count, 0, 1);
    return NULL;
}

static void in_threads(unsigned threads, size_t stack, size_t n)
{
    pthread_t ids[THREADS];
    pthread_attr_t attributes;
    require(pthread_barrier_init(&start, NULL, threads) == 0 &&
            pthread_attr_init(&attributes) == 0);
    require(stack == 0 || pthread_attr_setstacksize(&attributes, stack) == 0);
    for (unsigned i = 0; i < threads; i++) {
        require(pthread_create(&ids[i], &attributes, in_thread, &n) == 0);
    }
    for (unsigned i = 0; i < threads; i++) {
        require(pthread_join(ids[i], NULL) == 0);
    }
}

int main(int argc, char **argv)
{
    require(argc == 2);
    if (strcmp(argv[1], "buffers") == 0) {
        for (size_t gap = 0; gap < 64; gap++) {
            exercise(1 + (gap % 3), gap, 0);
        }
        for (size_t n = 1; n <= 9; n++) {
            exercise(n, 0, 1);
        }
        exercise(67, 0, 1);
    } else if (strcmp(argv[1], "stack") == 0) {
        in_threads(1, (size_t)64 * 1024, 1000);
    } else {
        in_threads(THREADS, 0, 5);
    }
    return puts(limbsmith_target()) < 0;
}

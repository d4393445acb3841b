/* SHA-512's compression of one block. Define COMPRESS(name) as a name of this instance,
 * COMPRESS_WORDS as the words of the schedule that are made at once, and COMPRESS_TARGET as its
 * attributes. With two, the schedule runs on vectors, beside the rounds.
 */
#if COMPRESS_WORDS == 1
typedef uint64_t COMPRESS(words);
#define STRADDLING(low, high) (high)
#else
typedef uint64_t COMPRESS(words) __attribute__((vector_size(16)));
#define STRADDLING(low, high) ((COMPRESS(words)){(low)[1], (high)[0]})
#endif

#define ROTATED(x, n) ((x) >> (n) | (x) << (64 - (n)))
/* The schedule is a ring of 16 words. These start at word i of it, which is even or odd. */
#define EVEN(i) ring[((i) & 15) / COMPRESS_WORDS]
#define ODD(i) STRADDLING(EVEN(i), EVEN((i) + COMPRESS_WORDS - 1))

/* Word i of the ring joins its constant, and makes room for the one that is needed 16 rounds on. */
#define SCHEDULE(i)                                                                                \
    if ((i) % COMPRESS_WORDS == 0) {                                                               \
        COMPRESS(words) sum;                                                                       \
        memcpy(&sum, &CUBE_ROOTS[first + (i)], sizeof sum);                                        \
        sum += EVEN(i);                                                                            \
        memcpy(&addends[i], &sum, sizeof sum);                                                     \
        KEEP_IN_MEMORY(addends);                                                                   \
        if (first + 16 < ROUNDS) {                                                                 \
            const COMPRESS(words) x = ODD((i) + 1);                                                \
            const COMPRESS(words) y = EVEN((i) + 14);                                              \
            EVEN(i) += (ROTATED(x, 1) ^ ROTATED(x, 8) ^ x >> 7) + ODD((i) + 9) +                   \
                       (ROTATED(y, 19) ^ ROTATED(y, 61) ^ y >> 6);                                 \
        }                                                                                          \
    }

/* A load is cheaper than taking a word out of a vector. */
#if COMPRESS_WORDS == 1
#define KEEP_IN_MEMORY(x) (void)(x)
#else
#define KEEP_IN_MEMORY(x) __asm__("" : "+m"(x))
#endif

#define ROUND(i, a, b, c, d, e, f, g, h)                                                           \
    SCHEDULE(i)                                                                                    \
    (h) += addends[i] + ((g) ^ ((e) & ((f) ^ (g))));                                               \
    (h) += ROTATED(e, 14) ^ ROTATED(e, 18) ^ ROTATED(e, 41);                                       \
    (d) += (h);                                                                                    \
    (h) += (b) ^ (((a) ^ (b)) & ((b) ^ (c)));                                                      \
    (h) += ROTATED(a, 28) ^ ROTATED(a, 34) ^ ROTATED(a, 39)

#define EIGHT_ROUNDS(i)                                                                            \
    ROUND((i) + 0, a, b, c, d, e, f, g, h);                                                        \
    ROUND((i) + 1, h, a, b, c, d, e, f, g);                                                        \
    ROUND((i) + 2, g, h, a, b, c, d, e, f);                                                        \
    ROUND((i) + 3, f, g, h, a, b, c, d, e);                                                        \
    ROUND((i) + 4, e, f, g, h, a, b, c, d);                                                        \
    ROUND((i) + 5, d, e, f, g, h, a, b, c);                                                        \
    ROUND((i) + 6, c, d, e, f, g, h, a, b);                                                        \
    ROUND((i) + 7, b, c, d, e, f, g, h, a)

/* NOLINTNEXTLINE(readability-function-*): unrolled, so that no word moves between registers. */
COMPRESS_TARGET static void COMPRESS(compress)(uint64_t words[8], const uint8_t *block)
{
    COMPRESS(words) ring[16 / COMPRESS_WORDS];
    uint64_t addends[16];
    uint64_t a = words[0];
    uint64_t b = words[1];
    uint64_t c = words[2];
    uint64_t d = words[3];
    uint64_t e = words[4];
    uint64_t f = words[5];
    uint64_t g = words[6];
    uint64_t h = words[7];

    for (size_t i = 0; i < 16; i++) {
        addends[i] = read_big_endian(block + (8 * i));
    }
    memcpy(ring, addends, sizeof ring);
    for (size_t first = 0; first < ROUNDS; first += 16) {
        EIGHT_ROUNDS(0);
        EIGHT_ROUNDS(8);
    }
    words[0] += a;
    words[1] += b;
    words[2] += c;
    words[3] += d;
    words[4] += e;
    words[5] += f;
    words[6] += g;
    words[7] += h;
}

#undef COMPRESS
#undef COMPRESS_WORDS
#undef COMPRESS_TARGET
#undef STRADDLING
#undef KEEP_IN_MEMORY

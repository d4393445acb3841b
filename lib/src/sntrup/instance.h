/* One target's path, over vector.h. The file that includes this defines RQ(name) and R3(name) as
 * the functions of its two kernels. */
#include "path.h"
#include "radix_codec.h"
#include "sort.h"
#include "vector_halves.h"

#define EACH_VECTOR(i) for (size_t i = 0; (i) < PADDED; (i) += HALVES)

/* Zeroes what lies past P, in the vectors at the end. A narrower store would stall the next load.
 */
VECTOR_INLINE void clear_padding(polynomial *r)
{
    static const int16_t KEPT[32] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                     -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    _Static_assert(PADDED - 32 + 25 == P, "25 of the last 32 are kept");
    for (size_t i = 0; i < 32; i += HALVES) {
        int16_t *const at = &r->at[PADDED - 32 + i];
        halves_store(at, halves_load(at) & halves_load(&KEPT[i]));
    }
}

VECTOR_FUNCTION static void centre(polynomial *r, const void *x, uint16_t times, uint16_t plus)
{
    EACH_VECTOR(i)
    {
        const halves y = (halves_load((const uint16_t *)x + i) * times) + plus;
        const halves near = y - (halves_high(y, HALVES_SPLAT(65536 / Q)) * Q);
        halves_store(&r->at[i], halves_reduce_once(near, HALVES_SPLAT(Q)) - HALF_Q);
    }
    clear_padding(r);
}

VECTOR_FUNCTION static void lift(digits *r, const polynomial *a)
{
    EACH_VECTOR(i)
    {
        halves_store(&r->at[i], halves_load(&a->at[i]) + HALF_Q);
    }
}

/* (a + HALF_Q) / 3, to the nearest. Multiplying so divides exactly below 2^15. */
VECTOR_INLINE halves third(halves a)
{
    return halves_high(a + (HALF_Q + 1), HALVES_SPLAT((65536 + 2) / 3));
}

VECTOR_FUNCTION static void round_to_thirds(digits *r, const polynomial *a)
{
    EACH_VECTOR(i)
    {
        halves_store(&r->at[i], third(halves_load(&a->at[i])));
    }
}

VECTOR_FUNCTION static void mod3(polynomial *r, const polynomial *a)
{
    EACH_VECTOR(i)
    {
        const halves x = halves_load(&a->at[i]);
        halves_store(&r->at[i], x + HALF_Q - (third(x) * 3));
    }
}

/* Over the integers no coefficient exceeds 2 P, so the product modulo Q is exact. */
VECTOR_FUNCTION static void mul_mod3(polynomial *r, const polynomial *a, const polynomial *b)
{
    _Static_assert(2 * P <= HALF_Q, "the product does not wrap");
    RQ(mul_ternary)(r->at, a->at, b->at);
    mod3(r, r);
}

VECTOR_FUNCTION static uint32_t weight(const polynomial *a)
{
    halves counts = HALVES_SPLAT(0);
    uint16_t lanes[HALVES];
    uint16_t sum = 0;
    EACH_VECTOR(i)
    {
        counts += halves_load(&a->at[i]) & 1;
    }
    halves_store(lanes, counts);
    for (size_t i = 0; i < HALVES; i++) {
        sum += lanes[i];
    }
    return sum;
}

/* even + 2^bits odd, for the neighbours in a and then in b. */
VECTOR_INLINE halves pack(halves a, halves b, int bits)
{
    return HALVES_UNZIP(a, b, 0) + (HALVES_UNZIP(a, b, 1) << bits);
}

/* Takes the encoding of PADDED coefficients to that of P. */
static inline void trim_small(uint8_t out[SMALL_BYTES], const uint8_t padded[PADDED / 4])
{
    memcpy(out, padded, SMALL_BYTES);
    out[SMALL_BYTES - 1] &= 3;
}

VECTOR_FUNCTION static void encode_small(uint8_t out[SMALL_BYTES], const polynomial *a)
{
    uint8_t bytes[PADDED / 4];
    for (size_t i = 0; i < sizeof bytes; i += HALVES) {
        const int16_t *const at = &a->at[4 * i];
        const halves first = pack(halves_load(at), halves_load(at + HALVES), 2);
        const halves second =
            pack(halves_load(at + (2 * HALVES)), halves_load(at + (3 * HALVES)), 2);
        const halves fours = pack(first, second, 4) + 0x55;
        VECTOR_HALF_NARROW(bytes + i, fours);
    }
    trim_small(out, bytes);
}

/* Two coefficients from the low four bits of each half. */
VECTOR_INLINE void store_twos(int16_t *at, halves twos)
{
    halves_store_zipped((uint16_t *)at, (twos & 3) - 1, (twos >> 2 & 3) - 1);
}

VECTOR_FUNCTION static void decode_small(polynomial *r, const uint8_t in[SMALL_BYTES])
{
    uint8_t bytes[PADDED / 4] = {0};
    memcpy(bytes, in, SMALL_BYTES);
    for (size_t i = 0; i < sizeof bytes; i += HALVES) {
        const halves fours = (halves)VECTOR_HALF_WIDEN(bytes + i);
        const halves upper = fours >> 4;
        store_twos(&r->at[4 * i], HALVES_ZIP(fours, upper, 0));
        store_twos(&r->at[(4 * i) + (2 * HALVES)], HALVES_ZIP(fours, upper, 1));
    }
    clear_padding(r);
}

/* floor(3 (word mod 2^30) / 2^30) - 1 */
VECTOR_FUNCTION static void sample_small(polynomial *r, const sample *random)
{
    EACH_VECTOR(i)
    {
        const halves a = HALVES_READ(&random->at[4 * i]);
        const halves b = HALVES_READ(&random->at[(4 * i) + (2 * HALVES)]);
        const halves carry = halves_high(HALVES_UNZIP(a, b, 0), HALVES_SPLAT(3));
        const halves top = ((HALVES_UNZIP(a, b, 1) & 0x3fff) * 3) + carry;
        halves_store(&r->at[i], (top >> 14) - 1);
    }
    clear_padding(r);
}

#define LANE_NUMBER(i) (i)

/* Each word's low two bits become a coefficient plus 1, and the rest of it decides its place. */
VECTOR_FUNCTION static void sample_short(uint8_t out[SMALL_BYTES], sample *random, uint32_t order)
{
    row *const rows = (row *)random->at;
    uint8_t bytes[PADDED / 4];

    vector index = VECTOR_OF(LANE_NUMBER);
    for (size_t i = 0; i < ROWS; i++, index += VECTOR_LANES) {
        const vector is_zero = (WEIGHT - 1 - index) >> 31;
        const vector word = VECTOR_LOAD(&random->at[i * VECTOR_BYTES]) ^ order;
        rows[i] = (word & ~(1 | is_zero << 1)) | is_zero;
    }
    /* No word ends in two ones, so these stay behind all the others. */
    memset(random->at + SAMPLE_BYTES, 0xff, sizeof random->at - SAMPLE_BYTES);
    sort(rows);
    /* Sixteen rows give four bytes of each column, so nothing else need be transposed. */
    for (size_t first = 0; first < ROWS; first += 16) {
        vector packed = VECTOR_SPLAT(0);
        uint8_t columns[VECTOR_BYTES];
        VECTOR_UNROLL
        for (size_t i = 0; i < 16; i++) {
            packed = packed >> 2 | rows[first + i] << 30;
        }
        VECTOR_STORE(columns, packed);
        VECTOR_UNROLL
        for (size_t lane = 0; lane < VECTOR_LANES; lane++) {
            memcpy(bytes + (((lane * ROWS) + first) >> 2), columns + (4 * lane), 4);
        }
    }
    trim_small(out, bytes);
}

const struct sntrup_path RQ(sntrup) = {
    .mul = RQ(mul),
    .mul_small = RQ(mul_small),
    .invert = RQ(inv),
    .mul_mod3 = mul_mod3,
    .invert_mod3 = R3(inv),
    .centre = centre,
    .lift = lift,
    .round = round_to_thirds,
    .mod3 = mod3,
    .weight = weight,
    .encode_small = encode_small,
    .decode_small = decode_small,
    .encode = encode,
    .decode = decode,
    .sample_small = sample_small,
    .sample_short = sample_short,
};

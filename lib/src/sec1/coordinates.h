/* Big-endian coordinates, on one target with one lane. */

/* Tells whether the encoding is canonical. */
static int PATH(read)(FE(t) *r, const uint8_t *in)
{
    uint8_t bytes[FE_MACRO(BYTES)];
    sec1_reverse(bytes, in, sizeof bytes);
    return FE(from_bytes)(r, bytes) == 0;
}

static void PATH(write)(uint8_t *out, const FE(t) *a)
{
    uint8_t bytes[FE_MACRO(BYTES)];
    FE(to_bytes)(bytes, a);
    sec1_reverse(out, bytes, sizeof bytes);
}

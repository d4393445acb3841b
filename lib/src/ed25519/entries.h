/* Points that are to be added, on one target. An entry is (y + x : y - x : 2 d t : 2 z). */

typedef struct {
    FE(t) plus, minus, cross, weight;
} PATH(entry);

static void PATH(make_entry)(PATH(entry) * entry, const FE(t) *x, const FE(t) *y, const FE(t) *z,
                             const FE(t) *t)
{
    uint8_t twice_d[FE_MACRO(LANES)][BYTES];
    for (size_t lane = 0; lane < FE_MACRO(LANES); lane++) {
        memcpy(twice_d[lane], limbsmith_edwards25519_twice_d, BYTES);
    }
    (void)FE(from_bytes)(&entry->cross, twice_d[0]);
    FE(mul)(&entry->cross, &entry->cross, t);
    FE(add)(&entry->plus, y, x);
    FE(sub)(&entry->minus, y, x);
    FE(add)(&entry->weight, z, z);
}

#if FE_MACRO(LANES) == 1
static void PATH(add_entry)(FE(point_t) *point, const PATH(entry) * entry)
{
    FE(point_weigh)(point, &entry->weight);
    FE(point_add)(point, &entry->plus, &entry->minus, &entry->cross, 0);
}
#endif

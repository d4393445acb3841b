/* Points that are to be added, on one target that has a single lane. An entry is
 * (y + x : y - x : 2 d t : 2 z).
 */

typedef struct {
    FE(t) plus, minus, cross, weight;
} PATH(entry);

static void PATH(make_entry)(PATH(entry) * entry, const FE(t) *x, const FE(t) *y, const FE(t) *z,
                             const FE(t) *t)
{
    (void)FE(from_bytes)(&entry->cross, limbsmith_edwards25519_twice_d);
    FE(mul)(&entry->cross, &entry->cross, t);
    FE(add)(&entry->plus, y, x);
    FE(sub)(&entry->minus, y, x);
    FE(add)(&entry->weight, z, z);
}

static void PATH(add_entry)(FE(point_t) *point, const PATH(entry) * entry)
{
    FE(point_weigh)(point, &entry->weight);
    FE(point_add)(point, &entry->plus, &entry->minus, &entry->cross, 0);
}
